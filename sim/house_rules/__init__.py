"""House rules as code. A rule imports all that it needs from its game's module here; see docs/house-rules.md."""
