"""Find the best of each group of players, and give no more games to those that have fallen behind."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from sim.matches.match import Match
from sim.runs.trial import Trial
from sim.stats.looks import ONLY, early_looks
from sim.studies.running.study import Study

_FEWEST_BLOCKS = 100
_NO_MATTER = 0.0025  # of a win rate: one that can be no more than this ahead of the leader is dropped


class Tried(TypedDict):
    gain: float  # over the control, in the same games
    games: str  # the same for players that played the same games
    is_control: bool  # whether it played the control's
    is_dropped: bool


def narrowed(
    study: Study, control: Match, groups: Mapping[str, Sequence[Match]], blocks: int, title: str
) -> list[Tried]:
    """For each match of each group. This only picks, and claims nothing, so it goes by plain 95% ranges."""
    matches = [match for group in groups.values() for match in group]
    trials = {match: Trial(match.setup) for match in (control, *matches)}
    tried: dict[Match, Tried] = {}
    running = [list(group) for group in groups.values()]

    def still_in(group: list[Match]) -> list[Match]:
        """Of those that play alike the first goes on, and one that plays as the control only if all do."""
        distinct = list({tried[each]["games"]: each for each in reversed(group)}.values())
        distinct = [each for each in distinct if not tried[each]["is_control"]] or distinct
        rates = {each: trials[each].totals.first_rate for each in reversed(distinct)}
        leader = max(rates.values(), key=lambda rate: rate.value)
        return [each for each, rate in rates.items() if rate is leader or rate.minus(leader).high > _NO_MATTER]

    for look in (*early_looks(blocks, _FEWEST_BLOCKS), ONLY):
        playing = [control, *(match for group in running for match in group)]
        study.play_on([trials[each] for each in playing], playing, look.blocks(blocks), title)
        plain = trials[control].totals
        for match in playing[1:]:
            totals = trials[match].totals
            first = Tried(
                gain=0, games=totals.signature, is_control=totals.signature == plain.signature, is_dropped=True
            )
            tried.setdefault(match, first)["gain"] = totals.first_rate.value - plain.first_rate.value
        running = [still_in(group) for group in running]
        for group in (group for group in running if look == ONLY or not group[1:]):
            for match in group:
                tried[match]["is_dropped"] = False
        if not (running := [group for group in running if group[1:]]):
            break
    return [tried[match] for match in matches]
