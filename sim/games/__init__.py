"""A package for each game, and the registry that finds them."""
