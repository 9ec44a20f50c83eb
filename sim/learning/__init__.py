"""A player that learns: two small nets over a game's features. docs/learning.md gives the method."""
