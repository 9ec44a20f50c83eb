"""Limits that both games share. Kernel state has a fixed shape, so each is checked on input."""

MAX_PLAYERS = 8
MAX_STARTS = 64
MAX_CARDS = 1000
MAX_CARD_KINDS = 64
MAX_FILE_BYTES = 1_000_000
MAX_UNPACKED_BYTES, MAX_CELLS = 10_000_000, 2_000_000  # of a workbook, and of one of its sheets
MAX_EXTENDS = 16
MAX_NAME = 200
MAX_GAMES = 10**11
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
MAX_PARAMETERS = 16
MAX_HOUSE_RULES = 16
PACE = 30  # seconds a turn, wherever a length is given in minutes
