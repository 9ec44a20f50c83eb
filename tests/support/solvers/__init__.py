"""Exact results for the shipped games, worked out apart from the product: nothing here imports sim."""
