"""The compiled code by which a game calls its house rules, and keeps their counters and cards."""
