"""The balance measures as a designer would speak of them."""

from typing import NamedTuple

from reports.words import lower_first


class Words(NamedTuple):
    noun: str
    more: str
    less: str


def _rate_of(who: str) -> Words:
    return Words(f"the win rate of {who}", f"{who} wins more often", f"{who} wins less often")


def _fairness_of(things: str) -> Words:
    return Words(f"the {things}' gap", f"the {things} become less fair", f"the {things} become fairer")


def _length_of(game: str) -> Words:
    return Words(f"the length of {game}", f"{game} gets longer", f"{game} gets shorter")


def _share_of(ending: str) -> Words:
    return Words(f"the share of games {ending}", f"more games are {ending}", f"fewer games are {ending}")


_MARKS = {25: "after a quarter of the race", 50: "at halfway", 75: "after three quarters of the race"}
_WORDS = {
    **{
        f"{thing}_{kind}": _fairness_of(f"{thing}s")
        for thing in ("seat", "start", "side")
        for kind in ("advantage", "edge")
    },
    **{f"runaway_{mark}": _rate_of(f"the leader {when}") for mark, when in _MARKS.items()},
    **{f"comeback_{mark}": _rate_of(f"whoever is last {when}") for mark, when in _MARKS.items()},
    "turns": _length_of("a game"),
    "turns_median": _length_of("a middling game"),
    "turns_p90": _length_of("a long game"),
    "finished": Words("the share of games that finish", "more games finish", "fewer games finish"),
    "skill": Words("the reward for skill", "skill counts for more", "skill counts for less"),
    "lead_changes": Words(
        "the number of lead changes", "the lead changes hands more often", "the lead changes hands less often"
    ),
    "drama": Words(
        "the winner's worst deficit", "winners come from further behind", "winners come from less far behind"
    ),
    "gifted_wins": _share_of("won on another player's move"),
    "settled_early": _share_of("settled before the last race"),
    "halfway_leader": _rate_of("the points leader at halfway"),
    "draws": _share_of("drawn"),
    "shared_wins": _share_of("won jointly"),
    "all_lost": _share_of("lost by everyone"),
    "score": Words("the mean score", "scores rise", "scores fall"),
    "won": _share_of("won"),
    "score_p10": Words("a low score", "low scores rise", "low scores fall"),
    "score_p90": Words("a high score", "high scores rise", "high scores fall"),
    "winning_margin": Words("the winning margin", "the winning margin grows", "the winning margin shrinks"),
    "tied_scores": _share_of("tied on score"),
    "lost_turns": Words("the number of turns sat out", "more turns are sat out", "fewer turns are sat out"),
}
UNITS = {"lead_changes": " times a game", "drama": " steps", "lost_turns": " a game"}
UNITS |= dict.fromkeys(["seat_edge", "start_edge", "side_edge"], " of an equal share")
SAID_BY_WON = ("shared_wins", "all_lost", "seat_advantage", "seat_edge")  # where all win or lose together
LENGTHS = ("turns", "turns_median", "turns_p90")


def is_whole(name: str) -> bool:
    """A percentile is one of the numbers that came up."""
    return name in (*LENGTHS[1:], "score_p10", "score_p90") or name.startswith(("count_p99:", "enough:"))


def words_for(name: str, label: str = "") -> Words:
    kind, _, who = name.partition(":")
    if kind.startswith("side") and who:
        kind, who = "win_rate" if kind == "side" else "edge", f"the side {who}"
    if kind == "edge":  # Across numbers of players, it may rise while the win rate falls.
        noun = f"the wins of {who} in equal shares"
        return Words(noun, f"{who} wins more equal shares", f"{who} wins fewer equal shares")
    if kind == "win_rate":
        return _rate_of(who)
    if kind == "enough":
        pile = f"the {who.replace('_', ' ').removesuffix(' pile')} pile"
        return Words(f"the number of cards that {pile} needs", f"{pile} needs more cards", f"{pile} needs fewer cards")
    noun = lower_first(label)
    if kind == "count":
        noun = f"the count of {noun.removesuffix(' a game')}"
    elif kind == "count_p99":
        noun = f"the 99th percentile of {noun.removesuffix(' (99th percentile)')}"
    return _WORDS.get(name) or Words(noun, f"{noun} rises", f"{noun} falls")


def noun_of(name: str, label: str = "") -> str:
    return words_for(name, label).noun


def movement(name: str, difference: float, label: str = "") -> str:
    words = words_for(name, label)
    return words.more if difference > 0 else words.less
