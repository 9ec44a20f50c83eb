"""The headings and cells of a playtest log, as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sim.common.errors import quoted
from sim.rules.sheets import Date

_COUNT = r"(?:(?:#|no|nr|num|number|total) ?(?:of )?)"
_TIME = r"(?:(?:total|game|play|playing) ?)?"
_SEAT = r"(?:p|player|seat|team) ?([1-8])"
_MINUTES, _HOURS = r"(?:minutes?|mins?|m|')", r"(?:hours?|hrs?|h)"
# Of two headings for one thing, the earlier says more clearly what its column holds.
_HEADINGS = {
    "players": [rf"{_COUNT}players?|players? (?:count|#)|# ?p|seats", r"players?"],
    "names": [r"(?:players? )?names|(?:seat|seating|turn|player) order|seating|players (?:in )?(?:\w+ )?order"],
    "winner": [
        r"(?:winning|winners?) (?:seat|position|team)(?: #)?|seat (?:of (?:the )?winner|that won)",
        r"winners?|who won|won by|winning player",
        r"result|outcome|won|win|(?:won|win|w) (?:or )?(?:lost|loss|lose|l)",
    ],
    "rounds": [
        rf"{_COUNT}?rounds(?: played)?|(?:game )?length (?:in )?rounds|round count|turns (?:each|per player)",
        r"(?:last |final )?round",
    ],
    "turns": [rf"{_COUNT}?turns(?: played| taken| in all)?|(?:game )?length (?:in )?turns|turn count"],
    "minutes": [
        rf"{_TIME}(?:(?:time|duration|length) (?:in )?)?(?:minutes|mins?|hours|hrs)(?: played)?",
        rf"{_TIME}(?:time|duration|length) (?:m|h|h?h mm|mm? ss|h?h mm ss)",
        rf"{_TIME}duration|(?:total|game|play|playing) ?time|time (?:taken|played)",
        r"time",
        r"(?:game )?length",
    ],
    "scores": [r"(?:final |team )?(?:scores?|points|vps?)(?: (?:in|by) seat(?: order)?)?"],
}
_OF_A_SEAT = {
    "score": rf"(?:score|points|vp) ?(?:p|player|seat|team)? ?([1-8])|{_SEAT} (?:score|points|vp)",
    "seat": rf"{_SEAT}(?: name)?",
}
_UNKNOWN = re.compile(r"[-?.\s]*|n/?a|n\.a\.?|unknown|not (?:recorded|timed|noted)|forgot|tbd|null|nan")
_ROUGHLY = re.compile(r"^(?:~|≈|about|around|approx\.?|roughly|ca?\.?) ?(?=\d)| ?(?:-?ish|\?|\(?approx\.?\)?)$")
_BETWEEN = re.compile(r" ?(?:[,;/&+>|\n→]|->| - |\band\b|\bvs?\b\.?)+ ?")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_LONGEST_HOURS = 5  # as the first part of 1:15
_SURELY_HOURS = 2  # 3:30 is as likely to be the minutes and seconds of a quick game


class Unclear(Exception):
    """Why a cell cannot be read, and what to do."""


class Heading(NamedTuple):
    kind: str
    rank: int = 0  # among the headings of its kind, the clearest first
    seat: int = 0


class Ending(NamedTuple):
    result: str  # "won", "draw", "lost" or "unfinished"
    winners: tuple[int, ...] = ()  # seats, from 1; none in a co-op


def tidied(cell: str) -> str:
    """Empty where the cell says that nobody knows."""
    text = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", cell)).casefold()
    text = re.sub(r"[^\S\n]+", " ", text).strip().removeprefix("'")
    return "" if _UNKNOWN.fullmatch(text) else text


def words_of(heading: str) -> str:
    return " ".join(re.findall(r"#|[^\W_]+", re.sub("['’]s", "", tidied(heading))))


def heading_of(cell: str) -> Heading | None:
    words = words_of(cell[:100])
    for kind, pattern in _OF_A_SEAT.items():
        if found := re.fullmatch(pattern, words):
            return Heading(kind, seat=int(found[found.lastindex or 1]))
    for kind, patterns in _HEADINGS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, words):
                return Heading(kind, rank)
    return None


def number_in(text: str, unit: str = "") -> float | None:
    """1,200 and 1.200 are none, as they may be either of two."""
    found = re.fullmatch(rf"([-+]?(?:\d{{1,7}}(?:[.,]\d{{1,20}})?(?:e[-+]?0?\d)?)) ?(?:{unit})?\.?", text)
    if not found or re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", found[1]):
        return None
    return float(found[1].replace(",", "."))


def refuse_date(cell: str) -> None:
    if isinstance(cell, Date):
        raise Unclear(f"this has become the date or time {cell}. Give the cell the format Text, and type it again.")


def count_in(cell: str, noun: str) -> float:
    """Of rounds or turns."""
    count = number_in(_ROUGHLY.sub("", tidied(cell)), f"{noun}?")
    if count is None or not 0 < count <= 10**6:
        raise Unclear(f"{quoted(cell)} is no number of {noun}. Type one such as 12, or leave the cell empty.")
    return count


def players_in(cell: str) -> int | list[str]:
    """Their number, or their names."""
    text = tidied(cell)
    if (word := re.sub(r"[ -]players?$", "", text)) in (*_COUNTS, "solo"):
        return 1 if word == "solo" else _COUNTS.index(word) + 1
    count = number_in(text, "p|-?players?|people")
    if count is not None and count >= 1 and count == int(count):
        return int(count)
    names = [name.strip() for name in _BETWEEN.split(text) if name.strip()]
    if not names or not all(re.match(r"[^\d\s]", name) for name in names):
        raise Unclear(f"{quoted(cell)} is neither a number of players nor their names. Type one such as 3.")
    if len(names) == 1 and " " in text:
        raise Unclear(f"{quoted(cell)} could be one player or several. Put commas between names, or type their number.")
    return names


def _seat_in(text: str, names: Sequence[str]) -> int | None:
    if names.count(text) > 1:
        raise Unclear(f"two players are called {quoted(text)}. Type the winner's seat, such as 2.")
    if text in names:
        return names.index(text) + 1
    bare = re.sub(r"^(?:seat|player|team|p|s)? ?#? ?(?=\d)|^(?:seat|player|team) | (?:seat|player)$", "", text)
    for words in (_ORDINALS, _COUNTS):
        if bare in words:
            return words.index(bare) + 1
    seat = number_in(bare, "st|nd|rd|th")
    return int(seat) if seat is not None and seat == int(seat) else None


def ending_in(cell: str, names: Sequence[str], is_cooperative: bool) -> Ending:
    text = tidied(cell)
    text = text if text in names else text.rstrip("!.")
    if re.fullmatch(r"unfinished|abandoned|aborted|dnf|(?:did not|didn['’]t|not) finish(?:ed)?", text):
        return Ending("unfinished")
    if is_cooperative:
        if re.fullmatch(r"(?:we |players |all )?(?:won|win)|w|y|yes|true|victory|success|players|us", text):
            return Ending("won")
        if re.fullmatch(
            r"(?:we |players |all )?(?:lost|loss|lose)|l|n|no|false|defeat|fail(?:ed)?|(?:the )?game", text
        ):
            return Ending("lost")
        raise Unclear(f"{quoted(cell)} does not say how the game ended. All win or lose together, so type won or lost.")
    if text not in names and re.search(
        r"^(?:an? )?(?:drawn?|tied?)\b|\b(?:drawn?|tied?)\)?$|^(?:nobody|no one)$", text
    ):
        return Ending("draw")
    text = re.sub(r" (?:won|wins?)$", "", text)
    if (seat := _seat_in(text, names)) is not None:
        return Ending("won", (seat,))
    if both := re.fullmatch(r"([^()]+?) ?\(([^()]+)\)", text):  # such as "Ann (seat 2)"
        seats = {_seat_in(part, names) for part in both.groups() if not (part == both[2] and part.isdigit())}
        if len(seats := seats - {None}) == 1:
            return Ending("won", (seats.pop() or 0,))
    shared = [_seat_in(part.strip(), names) for part in _BETWEEN.split(text)]
    if None not in shared:
        return Ending("won", tuple(sorted({each or 0 for each in shared})))
    why = "is not among this row's players" if names else "is no seat, and the row does not list the players in order"
    raise Unclear(f"the winner {quoted(cell)} {why}. Type a seat such as 2, or draw; or call the column 'notes'.")


def _on_a_clock(cell: str, first: int, second: int, seconds: str | None, heading: str) -> float:
    if seconds is None and (re.search(r"(?<!h )\bmm? ss", heading) or first >= 24):
        return first + second / 60
    most_hours = 0 if re.search(r"\b(?:minutes|mins?)\b", heading) else _SURELY_HOURS
    most_hours = _LONGEST_HOURS if re.search(r"\b(?:hours|hrs|h)$", heading) else most_hours
    if first <= most_hours and "ss" not in heading.replace("h mm ss", ""):
        return 60 * first + second + float(seconds or 0) / 60
    if first == 0 or re.search(r"\bh?h mm", heading):
        return 60 * first + second + float(seconds or 0) / 60
    raise Unclear(
        f"{quoted(str(cell))} could be hours and minutes, minutes and seconds, or the time of day. "
        "Type minutes, such as 45, or call the column 'notes'."
    )


def minutes_in(cell: str, heading: str) -> float:
    text, heading = _ROUGHLY.sub("", tidied(cell)), words_of(heading)
    if isinstance(cell, Date):  # The old .xls puts a day before every time.
        text = re.sub(r"^(?:1899-12-3[01]|1904-01-01) ", "", text)
    in_hours = bool(re.search(r"\b(?:hours|hrs|h)$", heading))
    if clock := re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?( ?(?:h|hrs?|hours?))?", text):
        minutes = _on_a_clock(cell, int(clock[1]), int(clock[2]), clock[3], "h mm" if clock[4] else heading)
    elif (bare := number_in(text)) is not None:
        has_unit = in_hours or re.search(r"\b(?:minutes|mins?|m)\b", heading)
        if not has_unit and (heading.endswith("length") or bare < _LONGEST_HOURS):
            other = "rounds" if heading.endswith("length") else "hours"
            raise Unclear(
                f"{quoted(cell)} could be minutes or {other}. Call the column 'Minutes' or {other.title()!r}."
            )
        minutes = bare * (60 if in_hours else 1)
    elif parts := re.fullmatch(rf"([\d.,]+) ?{_HOURS}\.?(?:,? ?(?:and )?(\d\d?) ?{_MINUTES}?\.?)?", text):
        minutes = 60 * (number_in(parts[1]) or 0) + int(parts[2] or 0)
    elif parts := re.fullmatch(rf"(\d{{1,3}}) ?{_MINUTES} ?([0-5]?\d) ?(?:s|secs?|seconds)", text):
        minutes = int(parts[1]) + int(parts[2]) / 60
    else:
        refuse_date(cell)
        minutes = number_in(text, _MINUTES) or 0
    if not 0 < minutes <= 24 * 60:
        raise Unclear(
            f"{quoted(str(cell))} is no length of a game. Type one such as 45, 45 min or 1h 15, "
            "or call the column 'notes'."
        )
    return minutes


def score_in(cell: str) -> int:
    score = number_in(_ROUGHLY.sub("", tidied(cell)), "pts?|points?|vps?")
    if score is None or score != int(score):
        raise Unclear(f"{quoted(cell)} is no score. Type a whole number in plain digits, or leave the cell empty.")
    return int(score)


def scores_in(cell: str) -> list[int]:
    """None of them, if one is not known. A dash after a digit parts two scores, and any other is a minus."""
    text = re.sub(r"\b(?:p|player|seat|team) ?[1-8] ?[:= ] ?(?=-?\d)|(?<=\d)\.0+\b", "", tidied(cell))
    if "?" in text:
        return []
    scores = re.findall(r"(?:(?<!\w)-)?\d+", text)
    if not scores or re.search(r"\d\.\d|\d{10}|\d,0\d\d", text):
        raise Unclear(f"{quoted(cell)} is no list of scores. Type whole numbers such as 12, 9, 7.")
    return [*map(int, scores)]
