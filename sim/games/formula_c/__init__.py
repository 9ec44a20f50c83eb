"""Formula C Minus. The rules are in turns.py, driving.py and cards.py; docs/reference/formula-c.md has the rulings."""
