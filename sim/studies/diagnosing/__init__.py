"""What is wrong with a game, and how a player goes about it."""
