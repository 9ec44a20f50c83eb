"""What every room needs: errors, limits, CPUs and files."""
