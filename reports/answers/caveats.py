"""What an answer rests on, and the caveats that change it. The page has all the others."""

from collections.abc import Iterator

from reports.stories.notes.assumptions import own_changes
from reports.stories.notes.house_rules import namesakes
from reports.stories.notes.trust import weaknesses
from reports.stories.sections.shared import name_of
from reports.words import lower_first
from sim.common.words import counted, listed, percent
from sim.results.kinds import BeforeAndAfter, ByStyleAndCount, CardEffects, Changes, Checkup, Comparison, Run, WinRates
from sim.results.result import Result
from sim.rules.differences import provenance
from sim.stats.judging import CHANGED
from sim.studies.running.rule_use import BLIND

_STALLED = 0.01  # of the games


def _of_variants(result: Result) -> Iterator[str]:
    for variant in result.variants:
        if undone := variant.get("undoes"):
            yield f"{variant['name']} also undoes the baseline's own changes ({'; '.join(undone[:2])})."
    if not isinstance(result, Comparison):
        return
    for hints in filter(None, (variant.get("hints") for variant in result.variants)):
        if any(each["hangs_on_hints"] for each in hints["measures"]):
            yield f"its size hangs on what {listed(hints['house_rules'])} tells the players that things are worth."
    if (seeds := result.training_seeds) is not None:
        again = seeds.loc[seeds["outcome"] == CHANGED]
        if ((again["outcome_again"] != CHANGED) | (again["difference"] * again["difference_again"] < 0)).any():
            yield "players trained from a second seed do not show all of these changes."


def _of_house_rules(result: Result) -> Iterator[str]:
    if unused := [rule["name"] for rule in result.house_rules if not rule["share_of_games"]]:
        yield f"{listed(unused)} never came into play, so this says little of it."
    if blind := [rule["name"] for rule in result.house_rules if rule["share_of_games"] and rule["players"] == BLIND]:
        yield f"the players were blind to {listed(blind)}, as people would not be."
    if own := namesakes(result):
        yield f"{listed(own)} here is not the shipped rule of that name."


def caveats_of(result: Result) -> list[str]:
    found = [*_of_variants(result), *_of_house_rules(result), *weaknesses(result)]
    worst = max(result.each_style, key=lambda each: each.unfinished / max(each.game_count, 1))
    if worst.unfinished > _STALLED * worst.game_count:
        who = f" among {name_of(worst)} players" if result.styles else ""
        found.append(f"{percent(worst.unfinished / worst.game_count, 0)} of the games{who} never ended.")
    if result.planned_games:
        found.append(f"the run stopped short of the {result.planned_games:,} games planned.")
    if isinstance(result, Run) and result.setup.fixed_seats and len(result.setup.names) > 1:
        found.append("the seats were fixed, so a lead may be the seat's and not the strategy's.")
    tables = [each.robust for each in (result, *result.styles) if each.robust is not None]
    if any((table["outcome"] == "reverses").any() for table in tables):
        found.append("some of this reverses on another board.")
    return [f"Careful: {each}" for each in found]


def robust_notes(result: Result) -> list[str]:
    if result.robust is None or result.robust.empty:
        return []
    finding, rows = next(iter(result.robust.groupby("finding", sort=False)))
    held = int((rows["outcome"] == "holds").sum())
    return [f"“{lower_first(str(finding))}” holds on {held} of {len(rows)} other boards, for {name_of(result)}."]


def basis_of(result: Result, figures_of: str) -> str:
    """Who played, how often, and on whose board."""
    if isinstance(result, ByStyleAndCount):
        who = f"Played by {listed(result.style_names)}"
    elif len(result.each_style) > 1 and figures_of:
        who = f"A figure is for {figures_of}, or for the first style named"
    elif result.kind == "review":
        who = f"Judged by {result.setup.labels[0]}"
    else:
        who = "" if isinstance(result, WinRates) else f"Played by {listed(result.setup.names)}"
    games = sum(each.games_each if isinstance(each, Changes) else each.game_count for each in result.each_style)
    has_versions = isinstance(result, BeforeAndAfter) or (isinstance(result, CardEffects) and not result.removed.empty)
    size = f"{counted(games, 'game')}{' a version' if has_versions else ''}, seed {result.seed}"
    size = f"Up to {size}" if has_versions and result.stops_early else size
    # On a terminal the sentence would crowd out a checkup's table. Its page and its charts say it instead.
    is_told = result.stops_early and not isinstance(result, Checkup)
    rough = "What was soon clear got fewer games, and a rougher figure." if is_told else ""
    told = provenance(result.setup.rules)
    parts = [
        part
        for part in ("board", "deck")
        if f"{part} is the built-in recon" in told or "are the built-in recon" in told
    ]
    board = f", on a reconstructed {listed(parts)}" if parts else ""
    series = f"Each is a series of {played.races} races." if (played := result.setup.rules.series) else ""
    return " ".join(filter(None, [who and f"{who}.", f"{size}{board}.", rough, series, *own_changes(result)]))
