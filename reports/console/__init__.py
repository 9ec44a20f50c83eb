"""The command line: its options, progress and errors, and what it prints."""

from sim.common.lazy import exports

# Imported on first use, so that `--help` and mistakes in arguments cost no heavy import.
__getattr__ = exports(
    __name__,
    {
        "play": "playing",
        "present": "results",
        "present_events": "results",
        "present_replay": "results",
        "present_review": "results",
        "present_check": "checking",
        "print_house_rules": "listing",
        "print_strategies": "listing",
        "write_starter": "starters",
    },
)
