"""Moves that are always right, or never."""

from collections.abc import Iterator

from sim.common.words import percent
from sim.matches.strategy import Barred
from sim.stats.estimates import Estimate
from sim.studies.diagnosing.barring import in_points, losses
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.diagnosing.symptoms import Reading, Symptom
from sim.studies.running.study import Study

ALWAYS, NEVER = "always_move", "never_move"
_WEIGHTS = {ALWAYS: 0.15, NEVER: 0.04}
# The share of its chances past which a move is a suspect. A player that mixes its play has no habit without exceptions.
_LINES, _LINES_IF_TESTED = {ALWAYS: 0.98, NEVER: 0.01}, {ALWAYS: 0.75, NEVER: 0.05}
_FEWEST_OFFERS, _BARRED_GAMES = 0.1, 6000  # the first of a move in a game, for it to be judged


def _costs(study: Study, log: PlayLog, names: list[str], alpha: float) -> dict[tuple[str, bool], Estimate]:
    """For each move, what a player loses who may never make it, and who must whenever it can."""
    bars = [Barred("", (name,), is_forced) for name in names for is_forced in (False, True)]
    pairs = losses(study, log.match.setup.rules, log.match.lineup[0], bars, min(log.games, _BARRED_GAMES))
    return {
        (bar.choices[0], bar.is_inverted): free.minus(bound, alpha / len(bars))
        for bar, (free, bound) in zip(bars, pairs, strict=True)
    }


def of_moves(study: Study, log: PlayLog, alpha: float) -> Iterator[Symptom]:
    """In a designer's game, making a rule of the habit must cost nothing, and doing the opposite must cost."""
    setup, is_tested = log.match.setup, log.match.setup.game.own_text is not None
    moves = {name: rate for name, rate in log.moves.items() if rate.trials.sum() >= _FEWEST_OFFERS * log.games}
    shares, lines = (
        {name: rate.estimate(alpha / 2 / len(moves)) for name, rate in moves.items()},
        _LINES_IF_TESTED if is_tested else _LINES,
    )
    suspects = {name: ALWAYS for name, share in shares.items() if share.low > lines[ALWAYS]}
    suspects |= {name: NEVER for name, share in shares.items() if share.high < lines[NEVER]}
    costs, crowded = _costs(study, log, list(suspects), alpha / 2) if is_tested else {}, 0.0
    for measure in (ALWAYS, NEVER):
        for name, share in shares.items():
            shows = is_suspect = suspects.get(name) == measure
            figure = f"it is made {percent(share.value, 0)} of the times that there is a choice"
            is_ruled_out = share.high <= lines[ALWAYS] if measure == ALWAYS else share.low >= lines[NEVER]
            if is_suspect and is_tested:
                same, opposite = costs[name, measure == ALWAYS], costs[name, measure == NEVER]
                shows, is_ruled_out = (
                    opposite.low > 0 and same.low <= 0 and same.value < opposite.value / 10,
                    same.low > 0,
                )
                rule, other = ("always", "never") if measure == ALWAYS else ("never", "always")
                figure = (
                    f"one that {rule} makes it does no worse, "
                    f"and one that {other} does loses {in_points(setup.rules, opposite.value)}"
                    if shows
                    else figure
                )
            # What a move that is always right crowds out is the same finding.
            shows &= measure == ALWAYS or moves[name].trials.sum() > crowded
            crowded = max(crowded, moves[name].trials.sum()) if shows and measure == ALWAYS else crowded
            where = measure, name.replace("_", " "), setup.names[0], setup.players
            reading = Reading(*share, lines[measure])
            yield Symptom(*where, bool(shows), is_ruled_out, share.value, _WEIGHTS[measure], figure, reading=reading)
