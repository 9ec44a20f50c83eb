"""How each game's board is laid out and its moves are told."""
