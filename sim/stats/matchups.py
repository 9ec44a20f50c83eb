"""Which side beats which."""

import pandas as pd

from sim.games.own.schema import OwnRules
from sim.matches.match import Setup
from sim.stats.estimates import ALPHA, critical, wilson
from sim.stats.own_tallies import BLOCKS_MET, GAMES_MET, HALVES, PAIRS
from sim.stats.totals import Totals


def matchups_table(setup: Setup, totals: Totals) -> pd.DataFrame | None:
    """A row for each side and each other that it met in a finished game."""
    if not isinstance(setup.rules, OwnRules):
        return None
    sides, tallies, rows = setup.rules.declared.sides, totals.tallies, []
    for cell, pairs in sorted(tallies.get(PAIRS, {}).items()):
        one, other = divmod(cell, len(sides))
        if one != other:
            # Sums by batch for every pair would take too much room. A block as one game errs on the wide side.
            blocks = tallies[BLOCKS_MET][cell]
            share = wilson(tallies[HALVES][cell] / 2 / pairs, blocks, critical(ALPHA, blocks))
            rows.append((sides[one], sides[other], tallies[GAMES_MET][cell], *share))
    return pd.DataFrame(rows, columns=["side", "against", "games", "share", "low", "high"]) if rows else None
