"""Rules, strategies and a seed, made playable."""
