"""Fast 111's. The rules are in turns.py and cards.py; docs/reference/fast111.md lists the rulings."""
