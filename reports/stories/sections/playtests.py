"""A log of playtests beside the simulated games."""

from collections.abc import Sequence

import pandas as pd

from reports.charts.chart import chart
from reports.stories.notes.assumptions import signature
from reports.stories.story import Section
from sim.common.words import counted, listed, number, percent
from sim.results.kinds import Checkup
from sim.results.playtests import Compared, Playtests, Strip, StyleFit, Unseen
from sim.rules.playtest_log import how_read

_MEASURES = {"rounds": "length", "seat": "the seats' wins", "draws": "draws", "won": "wins", "score": "scores"}
_ROWS = {
    "rounds": "Rounds",
    "seat": "Seat {seat} wins",
    "draws": "Drawn",
    "won": "Won",
    "score": "All scores added up",
}
_DIFFERENCES = {
    "rounds": "they last {logged} rounds on average against {simulated} for {style}",
    "seat": "seat {seat} wins {logged} against {simulated} for {style}",
    "draws": "{logged} are drawn against {simulated} for {style}",
    "won": "{logged} are won against {simulated} for {style}",
    "score": "their scores add up to {logged} against {simulated} for {style}",
}


def _figure(measure: str, value: float) -> str:
    return number(value, 1) if measure in ("rounds", "score") else percent(value, 0)


def _games(found: Playtests) -> str:
    games = f"the {counted(found['games'], 'logged game')}"
    if left_out := found["left_out"]:
        counts = listed([each.replace("unknown", "an unknown number of") for each in left_out], "or")
        games += f" (leaving out {sum(left_out.values()):,} with {counts} players, which no style played)"
    return games


def _named(fit: StyleFit, found: Playtests) -> str:
    return fit["style"] + (f" (in the {fit['games']:,} that it can play)" if fit["games"] < found["games"] else "")


def _difference(fits: Sequence[StyleFit]) -> str:
    """The clearest one, told against the style that comes closest in it."""
    worst = min(fits[0]["compared"], key=lambda each: each["p"])
    same = {
        fit["style"]: each
        for fit in fits
        for each in fit["compared"]
        if each["differs"] and all(each.get(key) == worst.get(key) for key in ("measure", "seat", "games"))
    }
    style = min(same, key=lambda name: abs(same[name]["logged"] - same[name]["simulated"]))
    logged, simulated = (_figure(worst["measure"], value) for value in (worst["logged"], same[style]["simulated"]))
    return _DIFFERENCES[worst["measure"]].format(seat=worst["seat"], logged=logged, simulated=simulated, style=style)


def _likeness(found: Playtests) -> list[str]:
    fits = found["styles"]
    if not fits:
        return [f"At the table, {_games(found)} gave nothing to compare: that needs winners, rounds or scores."]
    alike, unlike = ([fit for fit in fits if fit["alike"] == wanted] for wanted in (True, False))
    if not alike:
        names = listed((fit["style"] for fit in fits), "or")
        first = f"At the table, {_games(found)} did not go like those of {names}: {_difference(fits)}."
        if found["turns_may_be_rounds"]:
            return [first, "They would if the log's turns are each player's: if so, call that column Rounds."]
        return [first, *(["So no style can be called the nearest."] if len(fits) > 1 else [])]
    measures = listed(dict.fromkeys(_MEASURES[each["measure"]] for each in alike[0]["compared"]), "or")
    first = f"At the table, {_games(found)} showed no clear difference from those of {_named(alike[0], found)}"
    first += f" in {measures}."
    ruled_out = listed(fit["style"] for fit in unlike)
    if len(alike) > 1:
        others = listed((_named(fit, found) for fit in alike[1:]), "or")
        second = f"They cannot tell whether that style or {others} is nearest"
        return [first, second + (f", but are unlike {ruled_out}." if unlike else ".")]
    if any(fit["games"] > alike[0]["games"] for fit in unlike):  # The games that it cannot play may be what differs.
        return [first, f"They are unlike {ruled_out}, but that is on more games, so none can be called the nearest."]
    return [first, *([f"That style is the nearest, as they are unlike {ruled_out}."] if unlike else [])]


def _missed(unseen: Unseen) -> str:
    usual, could_be = unseen["simulated"], unseen["could_be"]
    if unseen["measure"] == "rounds":
        return f"games {percent(could_be / usual - 1, 0)} longer" if could_be else "games three times as long"
    who = "seat 1" if unseen["measure"] == "seat" else "the players"
    return f"{who} winning {percent(could_be, 0) if could_be else 'every game'} in place of {percent(usual, 0)}"


def _pace_sentences(result: Checkup, found: Playtests) -> list[str]:
    if not (pace := found["pace"]):
        return []
    basis = f"the minutes of {counted(pace['games'], 'game')}"
    basis += f" and the length of {pace['style']}'s" if pace["style"] else ""
    use = "which all minutes here use" if pace["used"] else f"but all minutes here use your pace of {result.pace:g}"
    return [f"By {basis}, a turn takes {pace['seconds']:g} seconds, {use}."]


def playtest_sentences(result: Checkup) -> list[str]:
    """One paragraph, of four sentences at most."""
    if not (found := result.playtests):
        return []
    sentences = _likeness(found)
    if found["unseen"]:
        sentences.append(f"A log of this size could easily miss {listed(map(_missed, found['unseen']), 'or')}.")
    elif found["styles"]:
        sentences.append("Without winners or rounds, they say nothing of the seats or the length.")
    return [" ".join(sentences + _pace_sentences(result, found))]


def _table(found: Playtests) -> pd.DataFrame:
    """A style that played only some of the logged games has other logged figures, so it gives its own."""
    rows: dict[str, dict[str, str]] = {}
    first: dict[str, Compared] = {}
    for fit in sorted(found["styles"], key=lambda fit: -fit["games"]):
        for each in fit["compared"]:
            name, measure = _ROWS[each["measure"]].format(seat=each["seat"]), each["measure"]
            logged = _figure(measure, each["logged"])
            row = rows.setdefault(name, {"Playtests": name, "Games": f"{each['games']:,}", "Your log": logged})
            cell = _figure(measure, each["simulated"]) + (" unlike" if each["differs"] else "")
            is_part = first.setdefault(name, each)["games"] != each["games"]
            row[fit["style"]] = cell + (f" (log: {logged})" if is_part else "")
    return pd.DataFrame(rows.values()).fillna("")


def _heading(strip: Strip) -> str:
    if strip["players"]:
        return f"{_ROWS[strip['measure']]}, {counted(strip['players'], 'player')}"
    return f"Games won{' by seat 1' if strip['measure'] == 'seat' else ''}, out of {strip['games']:,}"


def playtest_sections(result: Checkup) -> list[Section]:
    if not (found := result.playtests):
        return []
    text = how_read(found["read"], found["passed_over"], found["lines_passed_over"], found["assumed_players"])
    if not found["styles"]:
        return [Section("Your playtests", text)]
    text = (
        "Each logged game is held against simulated games of as many players. A figure is marked unlike only if luck "
        f"cannot explain the gap, allowing for all that is compared. Seats' wins leave draws out. {text}"
    )
    panels = {_heading(strip): (strip["logged"], strip["simulated"]) for strip in result.playtest_strips}
    note = signature(result, f"beside {counted(found['games'], 'logged game')}")
    picture = chart(
        "playtests", "Your playtests beside the simulated games", "playtests.strips", panels=panels, note=note
    )
    return [Section("Your playtests", text, _table(found), [picture] if panels else [], leads=True)]
