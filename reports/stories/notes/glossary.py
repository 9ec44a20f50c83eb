"""The terms that a report explains where it first uses them. docs/reference/glossary.md has them all."""

import re
from collections.abc import Iterable, Mapping

from reports.stories.story import Section

# Each term, the words that give it away, and its meaning.
TERMS = {
    "style": (r"styles?", "one way of playing, used by everyone at the table"),
    "seat": (r"seats?", "a place in the order of play; seat 1 goes first"),
    "equal share": (r"equal shares?", "what each player would win if all had the same chance"),
    "gap": (
        r"gap|(seat|start) advantage",
        "how far the best or worst seat, or start, is from an equal share; also called its advantage",
    ),
    "points": (r"(\d|in|percentage) points?", "percentage points; from 25% to 27% is 2 points"),
    "range": (
        r"ranges?|\([−+]?[\d.,]+ to [−+]?[\d.,]+%?\)",
        "where the true figure lies, 19 times in 20, allowing for the luck of these games",
    ),
    "range that decides": (r"range that decides", "a wider range, which allows for the many things judged at once"),
    "unresolved": (r"unresolved", "these games were too few to tell"),
    "round": (r"rounds?", "one turn for each player"),
    "minutes": (r"minutes", "reckoned at {pace:g} seconds a turn"),
    "step": (r"steps?", "a move of one space along the shortest way"),
    "deficit": (r"deficit|from (further|less far) behind", "the most steps that the winner was ever behind the leader"),
    "skill": (r"skill", "0 if one strong player among simple ones wins an equal share, and 1 if it always wins"),
    "habit": (r"habits?", "one thing that a player tends to do, such as keeping to the inside"),
    "line-up": (r"line-ups?", "the strategies at one table"),
    "equilibrium": (r"equilibrium", "a mix of strategies from which no player gains by switching"),
    "fresh seeds": (r"fresh seeds?", "new games, which had no part in the choice that they test"),
    "baseline": (r"baseline", "the rules before the change"),
    "max_turns": (r"max_turns", "the number of turns at which a game is given up"),
    "DV": (r"DVs?", "one straight run of a move, as long as the roll; a cart may steer after each"),
    "POWERUP": (r"POWERUPs?|Upshifts?", "a card that stays face up and improves its cart; an Upshift adds a DV"),
}


def texts_of(section: Section) -> list[str]:
    table = [] if section.table is None else [*section.table.columns, *section.table.to_numpy().ravel()]
    charts = [text for chart in section.charts for text in (chart.title, chart.guide, chart.note)]
    return [section.title, section.text, *map(str, table), *charts]


def terms_in(texts: Iterable[str], strategies: Mapping[str, str], pace: float) -> dict[str, str]:
    """With their meanings, in the order of their first use. `strategies` says how each one plays."""
    known = {term: (words, meaning.format(pace=pace)) for term, (words, meaning) in TERMS.items()}
    known |= {name: (re.escape(name) + "s?", about) for name, about in strategies.items()}
    text = "\n".join(texts)
    found = {term: re.search(rf"(?<![a-z_-])(?:{words})(?![\w-])", text, re.I) for term, (words, _) in known.items()}
    places = {term: match.start() for term, match in found.items() if match}
    return {term: known[term][1] for term in sorted(places, key=places.__getitem__)}
