"""The players of any designer's game."""
