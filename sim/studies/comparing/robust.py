"""Does a finding hold on other plausible boards and decks?"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import pandas as pd

from sim.common.errors import InputError
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.matches.match import Match
from sim.results.kinds import Run
from sim.rules.loading import check_rules
from sim.rules.writing import rules_text
from sim.stats.estimates import Estimate
from sim.studies.running.options import require_range
from sim.studies.running.study import Study

log = logging.getLogger("insidelane")
MOST_BOARDS = 200
_TRIES = 2000
_COUNT_SPREAD, _LENGTH_SPREAD = 0.4, 0.3
ROBUST_COLUMNS = ["finding", "unit", "board", "difference", "low", "high", "outcome"]


def _faults(warnings: list[str]) -> int:
    """A head start that a wall cuts short is no fault of a board."""
    return sum(not warning.startswith("rules.head_start.") for warning in warnings)


def _with_symbols(drawn: str, rules: Rules, rng: Random) -> str:
    """A new board gets as many symbols of house rules as the old one had."""
    cells = list(drawn)
    for symbol in rules.brought("symbols"):
        road = [index for index, cell in enumerate(cells) if cell == "."]
        for index in rng.sample(road, min(max(rules.track.map.count(symbol) - drawn.count(symbol), 0), len(road))):
            cells[index] = symbol
    return "".join(cells)


def _draw(study: Study, family: Sequence[Rules], number: int) -> list[Rules]:
    base, rng = family[0], Random(study.fresh_seed(f"board {number}"))
    game = study.setup.game
    one_board = all(rules.track == base.track for rules in family)
    known = [_faults(check_rules(rules.as_dict())[1]) for rules in family]
    for attempt in range(_TRIES):
        shifts = {
            name: round(card.count * rng.uniform(-_COUNT_SPREAD, _COUNT_SPREAD)) for name, card in base.cards.items()
        }
        drawn, others = _with_symbols(required(game.board).other_map(base, rng), base, rng), []
        try:
            for rules in family:
                data = rules.as_dict()
                data["name"] = f"{rules.name[:150]}, other board {number}"
                data["track"]["map"] = drawn if one_board else rules.track.map
                for name, card in rules.cards.items():
                    data["cards"][name]["count"] = max(card.count + shifts.get(name, 0), 1)
                data["cards"] |= rules.left_out  # A house rule may name them.
                others.append(check_rules(data))
        except InputError:
            continue
        route = game.progress and game.progress.route
        is_alike = not route or abs(route(others[0][0]) / route(base) - 1) <= _LENGTH_SPREAD
        is_sound = all(_faults(warnings) <= count for (_, warnings), count in zip(others, known, strict=True))
        if is_sound and (is_alike or attempt > _TRIES // 10):  # A very small board has no others of its length.
            return [rules for rules, _ in others]
    raise InputError("No other valid board and deck could be made from these rules, so --robust cannot be used.")


def check_boards(count: int, rules: Rules) -> None:
    require_range("The number of other boards", count, 0, MOST_BOARDS, whole=True)
    if count and not game_named(rules.game).board:
        raise InputError(f"--robust tries other boards, and {rules.name} has no board. Leave it out.")


def other_rules(study: Study, family: Sequence[Rules], count: int) -> Iterator[list[Rules]]:
    """For each other board, a baseline and its variants moved onto it. They are saved under boards/."""
    if any(rules.track != family[0].track for rules in family):
        log.warning("A variant has a board of its own, so --robust keeps the boards and varies only the decks.")
    for number in range(1, count + 1):
        others = _draw(study, family, number)
        for index, rules in enumerate(others):
            name = f"boards/{number:02}-variant-{index}.toml" if index else f"boards/{number:02}.toml"
            study.save(name, rules_text(rules, f"A generated board and deck, number {number} of seed {study.seed}."))
        yield others


def games_a_board(games: int) -> int:
    return max(games // 4, min(games, 20_000))


def outcome_row(finding: str, unit: str, board: int, change: Estimate, sign: float) -> tuple[object, ...]:
    """`sign` is that of the difference on the rules studied."""
    outcome = "unclear" if not change.excludes_zero else "holds" if change.value * sign > 0 else "reverses"
    return finding, unit, board, *change, outcome


def claims_of(run: Run) -> list[tuple[str, str | int, int]]:
    """What a simulation suggests: (finding, the best strategy, 0) and (finding, the best seat, the worst)."""
    setup = run.setup
    claims: list[tuple[str, str | int, int]] = []
    if len(setup.names) > 1:
        top, pairs = setup.names[int(run.strategies["win_rate"].idxmax())], run.differences
        hedge = "" if pairs.loc[pairs["better"] == top, "separated"].all() else " (unclear on this board)"
        claims.append((f"{top} wins most{' from its seat' if setup.fixed_seats else ''}{hedge}", top, 0))
    if run.measures.set_index("name")["low"].get("seat_advantage", 0) > 0:
        first, last = int(run.seats["win_rate"].idxmax()), int(run.seats["win_rate"].idxmin())
        claims.append((f"{setup.rules.name_of(first)} wins more than {setup.rules.name_of(last)}", first, last))
    return claims


def robust_simulation(
    study: Study,
    match: Match,
    boards: Sequence[Rules],
    claims: Iterable[tuple[str, str | int, int]],
    games: int,
    alpha: float,
) -> pd.DataFrame:
    """Retest on each board that the best strategy beats all others, and the best seat the worst."""
    names, fixed_seats, alpha = match.setup.names, match.setup.fixed_seats, alpha / len(boards)
    seeds = [study.fresh_seed(f"games on board {number + 1}") for number in range(len(boards))]
    matches = [Match(rules, match.lineup, seed, fixed_seats) for rules, seed in zip(boards, seeds, strict=True)]
    rows = []
    trials = study.play(matches, match.setup.blocks_for(games_a_board(games)), "Other boards", None)
    for board, trial in enumerate(trials, 1):
        rates = dict(zip(names, trial.totals.win_rates("strategy"), strict=True))
        by_seat = trial.totals.win_rates("seat")
        for finding, best, worst in claims:
            if isinstance(best, int):
                rows.append(outcome_row(finding, "rate", board, by_seat[best].minus(by_seat[worst], alpha), 1))
            elif best in names and len(names) > 1:
                leads = [rates[best].minus(rates[name], alpha / (len(names) - 1)) for name in names if name != best]
                rows.append(outcome_row(finding, "rate", board, Estimate(*map(min, zip(*leads, strict=True))), 1))
    return pd.DataFrame(rows, columns=ROBUST_COLUMNS)
