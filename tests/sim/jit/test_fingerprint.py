from types import FunctionType

import pytest

from strategies import fast111, formula_c


@pytest.mark.parametrize("package", [fast111, formula_c])
def test_a_public_helper_has_the_name_by_which_stored_fingerprints_know_it(package):
    """With another, every stored strategy that calls it would be taken for edited."""
    helpers = {name: value for name in package.__all__ if isinstance(value := getattr(package, name), FunctionType)}
    assert "greedy_score" in helpers and [helper.__name__ for helper in helpers.values()] == list(helpers)
