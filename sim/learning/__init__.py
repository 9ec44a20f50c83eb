"""A player that learns: two small nets over a game's features. docs/reference/learning.md gives the method."""
