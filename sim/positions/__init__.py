"""A game stopped at a decision: stepping, position files and rollouts."""
