"""What a game must provide, and the compiled parts that games share."""
