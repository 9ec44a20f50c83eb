"""Ranked effects in a few words."""

from collections.abc import Iterable, Sequence

import pandas as pd

from reports.answers.answer import Line, whom
from reports.stories.sections.changes import comparable
from reports.stories.sections.effects import Effect
from reports.stories.sections.measure_words import movement, noun_of
from reports.words import some_of, upper_first
from sim.common.words import listed
from sim.results.kinds import Changes
from sim.results.result import Result
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.measures import HEADLINES

_TOPICS = {"turns": "length", "skill": "skill", "finished": "stalled games", "runaway_50": "the leader's hold"}
_TOPICS |= {f"{thing}_{kind}": f"the {thing}s" for thing in ("seat", "start", "side") for kind in ("advantage", "edge")}
_TOPICS |= {"draws": "draws", "score": "scores", "won": "wins", "lead_changes": "lead changes"}
_FAIRNESS = "less fair", "fairer"
_QUALITIES = {  # when the measure rises, and when it falls
    "turns": ("longer", "shorter"),
    "skill": ("more a matter of skill", "more a matter of luck"),
    "finished": ("less likely to stall", "more likely to stall"),
    "won": ("easier to win", "harder to win"),
    "draws": ("more often a draw", "less often a draw"),
    "score": ("higher-scoring", "lower-scoring"),
    **{f"{thing}_{kind}": _FAIRNESS for thing in ("seat", "start", "side") for kind in ("advantage", "edge")},
}


def _quality(effect: Effect) -> str:
    quality = _QUALITIES.get(effect.shift.name, ("", ""))[effect.shift.after < effect.shift.before]
    return f"a little {quality}" if quality and effect.size < 1 else quality


def line_of(effect: Effect, result: Result) -> Line:
    name, label, _, before, after = effect.shift
    who = whom(effect.styles, result) + (f"; the reverse for {', '.join(effect.against)}" if effect.against else "")
    if name == "skill" and isinstance(result, Changes):  # It has a line-up of its own.
        who = " among ".join(result.skill_from)
    return Line(upper_first(movement(name, after - before, label)), effect.shift.figure(result.pace), who)


def in_a_phrase(effects: Sequence[Effect]) -> str:
    """As in "longer, and more a matter of luck". It is empty where no word fits the two largest effects."""
    qualities = [_quality(each) for each in effects[:4] if _quality(each) and not each.against]
    is_mixed = all(any(each.endswith(word) for each in qualities) for word in _FAIRNESS)
    if is_mixed or not any(map(_quality, effects[:2])):
        return ""
    return ", and ".join(sorted(list(dict.fromkeys(qualities))[:2], key=len))


def quiet_notes(tables: Iterable[pd.DataFrame], told: Iterable[str] = ()) -> list[str]:
    """Of the main measures that changed for no style, and are not `told` of already."""
    rows = pd.concat([*map(comparable, tables)])
    outcomes = rows[rows["name"].isin(set(HEADLINES) - set(told))].groupby("name", sort=False)["outcome"].agg(set)
    topics = {name: _TOPICS[name] for name in outcomes.index if name in _TOPICS}
    same = [topic for name, topic in topics.items() if outcomes[name] == {TOO_SMALL}]
    open_ = [topic for name, topic in topics.items() if UNRESOLVED in outcomes[name] and CHANGED not in outcomes[name]]
    parts = [f"No change: {', '.join(same[:4])}."] if same else []
    parts += [f"Too few games to tell: {', '.join(open_[:4])}."] if open_ else []
    return [" ".join(parts)] if parts else []


def more_notes(effects: Sequence[Effect]) -> list[str]:
    """Of those that found no room."""
    nouns = [_TOPICS.get(each.shift.name) or noun_of(each.shift.name, each.shift.label) for each in effects]
    return [f"Smaller changes: {some_of(nouns, 2) if nouns[3:] else listed(nouns)}."] if nouns else []
