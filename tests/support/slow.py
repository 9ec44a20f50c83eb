"""Cases that `make test` leaves to `make test-all`, because others of the same test come near them."""

import pytest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def seeds(count, quick):
    """All but the first `quick` are slow."""
    return [*range(quick), *map(slow, range(quick, count))]
