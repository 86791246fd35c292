"""How a deck's figures are drawn, and how much a deck may hold."""

#: Enough for a figure to be sharp on a screen of 1920 by 1080.
DPI = 180
#: A handout's frames are the deck's, made as small as its other figures.
HANDOUT_DPI = 110
FONT_SIZE = 12
MOST_FRAMES = 130
MOST_BYTES = 10_000_000
#: The share of a deck that its frames may take.
FRAME_BYTES = 8_000_000
MOST_ROWS = 14
