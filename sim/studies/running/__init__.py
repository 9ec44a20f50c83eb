"""What every study runs with: its folder, options, players and suggested commands."""
