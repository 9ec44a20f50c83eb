"""Rules files: reading, merging, checking and writing them."""
