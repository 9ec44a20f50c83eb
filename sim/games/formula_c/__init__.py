"""Formula C Minus. The rules are in turns.py, driving.py and cards.py; docs/formula-c.md lists the rulings."""
