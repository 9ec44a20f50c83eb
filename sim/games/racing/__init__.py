"""What the two racing games share."""
