"""The steward applies house rules: it tells them of each moment, and keeps their counters and cards."""
