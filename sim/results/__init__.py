"""What the studies return, and how it is stored and opened again."""
