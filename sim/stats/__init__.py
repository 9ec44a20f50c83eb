"""From the rows of games to estimates with intervals."""
