"""Planning a move by the guide, round the other carts."""
