"""Formula C Minus in shapes and words."""
