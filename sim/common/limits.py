"""Limits that hold for every game. Kernel state has a fixed shape, so each is checked on input."""

MAX_PLAYERS = 8
MAX_STARTS = 64
MAX_CARDS = 1000
MAX_CARD_KINDS = 64
MAX_FILE_BYTES = 1_000_000
MAX_WORKBOOK_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 10_000_000  # of a workbook, without its pictures
MAX_CELLS = 2_000_000  # of one sheet
MAX_EXTENDS = 16
MAX_NAME = 200
MAX_GAMES = 10**11
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
MAX_PARAMETERS = 16
MAX_HOUSE_RULES = 24
PACE = 30  # seconds a turn, wherever a length is given in minutes
