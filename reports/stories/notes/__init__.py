"""What goes with any story: what it rests on, its words explained, and what to try next."""
