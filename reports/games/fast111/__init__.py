"""Fast 111's in shapes and words."""
