"""Does a finding hold on other plausible boards and decks?"""

import logging
from collections.abc import Iterator, Sequence
from random import Random

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.rules.loading import check_rules
from sim.rules.writing import rules_text
from sim.stats.estimates import ALPHA, Estimate
from sim.studies.tools.options import require_range
from sim.studies.tools.study import Study

log = logging.getLogger("insidelane")
MOST_BOARDS = 200
_TRIES = 2000
_COUNT_SPREAD, _LENGTH_SPREAD = 0.4, 0.3
COLUMNS = ["finding", "unit", "board", "difference", "low", "high", "outcome"]


def _faults(warnings: list[str]) -> int:
    """A head start that a wall cuts short is no fault of a board."""
    return sum(not warning.startswith("rules.head_start.") for warning in warnings)


def _draw(study: Study, family: Sequence[Rules], number: int) -> list[Rules]:
    base, rng = family[0], Random(study.fresh_seed(f"board {number}"))
    game = study.setup.game
    one_board = all(rules.track == base.track for rules in family)
    known = [_faults(check_rules(rules.as_dict())[1]) for rules in family]
    for attempt in range(_TRIES):
        shifts = {
            name: round(card.count * rng.uniform(-_COUNT_SPREAD, _COUNT_SPREAD)) for name, card in base.cards.items()
        }
        drawn, others = game.other_map(base, rng), []
        try:
            for rules in family:
                data = rules.as_dict()
                data["name"] = f"{rules.name[:150]}, other board {number}"
                data["track"]["map"] = drawn if one_board else rules.track.map
                for name, card in data["cards"].items():
                    card["count"] = max(card["count"] + shifts.get(name, 0), 1)
                others.append(check_rules(data))
        except InputError:
            continue
        is_alike = abs(game.route(others[0][0]) / game.route(base) - 1) <= _LENGTH_SPREAD
        is_sound = all(_faults(warnings) <= count for (_, warnings), count in zip(others, known, strict=True))
        if is_sound and (is_alike or attempt > _TRIES // 10):  # A very small board has no others of its length.
            return [rules for rules, _ in others]
    raise InputError("No other valid board and deck could be made from these rules, so --robust cannot be used.")


def check_boards(count: int) -> None:
    require_range("The number of other boards", count, 0, MOST_BOARDS, whole=True)


def other_rules(study: Study, family: Sequence[Rules], count: int) -> Iterator[tuple[int, list[Rules]]]:
    """For each other board, a baseline and its variants moved onto it. They are saved under boards/."""
    if any(rules.track != family[0].track for rules in family):
        log.warning("A variant has a board of its own, so --robust keeps the boards and varies only the decks.")
    for number in range(1, count + 1):
        others = _draw(study, family, number)
        for index, rules in enumerate(others):
            name = f"boards/{number:02}{f'-variant-{index}' * bool(index)}.toml"
            study.save(name, rules_text(rules, f"A generated board and deck, number {number} of seed {study.seed}."))
        yield number, others


def games_a_board(games: int) -> int:
    return max(games // 4, min(games, 20_000))


def outcome_row(finding: str, unit: str, board: int, change: Estimate, sign: float) -> tuple[object, ...]:
    """`sign` is that of the difference on the rules studied."""
    outcome = "unclear" if not change.excludes_zero else "holds" if change.value * sign > 0 else "reverses"
    return finding, unit, board, *change, outcome


def robust_simulation(
    study: Study, match: Match, tables: dict[str, pd.DataFrame], games: int, count: int
) -> pd.DataFrame:
    """Retest that the best strategy beats all others, and the best seat the worst, where those were found."""
    names, seats, pairs = match.setup.names, tables["seats"]["win_rate"], tables["differences"]
    top, first, last = (int(tables["strategies"]["win_rate"].idxmax()), int(seats.idxmax()), int(seats.idxmin()))
    has_winner = len(names) > 1 and pairs.loc[pairs["better"] == names[top], "separated"].all()
    seats_differ = tables["measures"].set_index("name")["joint_low"].get("seat_advantage", 0) > 0
    matches = [
        Match(rules, match.lineup, study.fresh_seed(f"games on board {number}"), match.setup.fixed_seats)
        for number, (rules,) in other_rules(study, [match.setup.rules], count)
    ]
    rows, alpha = [], ALPHA / count
    for board, trial in enumerate(
        study.play(matches, match.setup.blocks_for(games_a_board(games)), "Other boards", None), 1
    ):
        if has_winner:
            rates = trial.totals.win_rates("strategy")
            leads = [rates[top].minus(rate, alpha / (len(names) - 1)) for s, rate in enumerate(rates) if s != top]
            lead = Estimate(*map(min, zip(*leads, strict=True)))
            finding = f"{names[top]} wins most" + " from its seat" * match.setup.fixed_seats
            rows.append(outcome_row(finding, "rate", board, lead, 1))
        if seats_differ:
            by_seat = trial.totals.win_rates("seat")
            finding = f"seat {first + 1} wins more than seat {last + 1}"
            rows.append(outcome_row(finding, "rate", board, by_seat[first].minus(by_seat[last], alpha), 1))
    return pd.DataFrame(rows, columns=COLUMNS)
