"""The guide that strategies drive by, and how it is worked out for a board."""
