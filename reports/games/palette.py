"""Colours that stay apart under the common kinds of colour blindness (Okabe and Ito's set)."""

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW, BLACK = "#56b4e9", "#d55e00", "#f0e442", "#000000"
INK, MUTED, PALE = "#1f2328", "#767676", "#bdbdbd"
# A page in dark mode swaps INK, MUTED, GRID and PAPER. What lies on a board or a coloured cell is black or white.
GRID, PAPER = "#e6e6e6", "#fefefe"
START_YELLOW, SYMBOL_PINK, WALL_GREY = "#f7ef8a", "#f3cfe3", "#3a3a3a"
SERIES = (BLUE, ORANGE, GREEN, PINK, RED, SKY, INK)
SEATS = (RED, BLUE, GREEN, PINK, ORANGE, BLACK, SKY, YELLOW)


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour given as #rrggbb."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#ffffff" if 0.3 * red + 0.59 * green + 0.11 * blue < 140 else BLACK
