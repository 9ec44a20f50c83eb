"""The keys of a rules file, and the kinds of value that its keys take."""

import json
import re
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, InstanceOf, PrivateAttr, ValidationError
from pydantic_core import ErrorDetails

from sim.common.display import Shown
from sim.common.errors import quoted, suggest
from sim.common.limits import MAX_CARD_KINDS, MAX_CARDS, MAX_NAME, MAX_PLAYERS
from sim.common.parameter import Parameter
from sim.common.words import counted
from sim.engine.series import DRAWN, FIXED, SERIES_KEYS, Series, usual_points

Key = tuple[str, ...]
PLAYERS = "rules.players"
# After the English come the words that Excel writes in other languages.
_YES = set(
    "true yes y x 1 on ✓ wahr vrai verdadero vero verdadeiro waar prawda pravda sant sand sann tosi igaz истина".split()
)
_NO = set("false no n 0 off ✗ falsch faux falso onwaar fałsz nepravda falskt falsk usann epätosi hamis ложь".split())


class RulesProblem(Exception):
    """A fault at a key, or at a (line, symbol) of the map. The loader adds the file."""

    def __init__(self, key: Key, message: str, cell: tuple[int, int] | None = None, versus: Key = ()) -> None:
        """`versus` is the key that it clashes with: whichever was set later gets the blame."""
        super().__init__(message)
        self.key, self.message, self.cell, self.versus = key, message, cell, versus


def first_fault(invalid: ValidationError) -> ErrorDetails:
    """A misspelt key also shows as a missing one, and the misspelling is the cause."""
    return min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")


def fault_in_words(error: ErrorDetails, known_keys: Iterable[str]) -> str:
    if error["type"] == "extra_forbidden":
        return f"is not a known key. {suggest(str(error['loc'][-1]), known_keys)}"
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    return "is missing." if error["type"] == "missing" else f"is wrong: {error['msg']}."


def to_whole(value: object, low: int, high: int) -> int:
    number = value
    # "1.000" and "1,000" are one or a thousand, depending on the country, so they are not read.
    if isinstance(value, str) and (digits := re.fullmatch(r"([-+−]?) ?([0-9]{1,18})([.,]00?)?", value.strip())):
        number = int(digits[1].replace("−", "-") + digits[2])
    elif isinstance(value, float) and value.is_integer():
        number = int(value)
    if type(number) is not int or not low <= number <= high:
        raise ValueError(f"must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def whole(low: int, high: int) -> BeforeValidator:
    return BeforeValidator(lambda value: to_whole(value, low, high))


def to_flag(value: object) -> bool:
    word = str(value).strip().lower().removesuffix(".0")
    if word not in _YES | _NO:
        raise ValueError(f"must be true or false, not {quoted(value)}.")
    return word in _YES


FLAG = BeforeValidator(to_flag)


def one_of(choices: Iterable[str]) -> BeforeValidator:
    known = {choice.replace("-", ""): choice for choice in choices}

    def pick(value: object) -> str:
        word = re.sub(r"[\s_]+", "-", str(value).strip().lower())
        if (bare := word.removeprefix("the-").replace("-", "")) not in known:
            raise ValueError(f"cannot be {quoted(value)}. {suggest(word, known.values())}")
        return known[bare]

    return BeforeValidator(pick)


def by_seat(high: int) -> BeforeValidator:
    """A number for some seats: { 4 = 2 }, or a list from seat 1 on. Zeros are left out."""

    def read(value: object) -> dict[str, int]:
        if isinstance(value, list):
            value = {str(seat): number for seat, number in enumerate(value, 1)}
        if not isinstance(value, dict):
            raise ValueError(f"must give a number by seat, such as {{ 4 = 2 }}, not {quoted(value)}.")
        numbers = {}
        for seat, number in value.items():
            try:
                numbers[str(to_whole(seat, 1, MAX_PLAYERS))] = to_whole(number, 0, high)
            except ValueError as error:
                raise ValueError(f"at seat {quoted(seat)}: {error}") from None
        return {seat: number for seat, number in sorted(numbers.items()) if number}

    return BeforeValidator(read)


def about(default: object, text: str) -> Any:
    """A key's default, and the comment that a written rules file gives it."""
    return Field(default, description=text)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Map(Section):
    map: str

    @property
    def lines(self) -> list[str]:
        """The symbols, top line first."""
        return [line.replace(" ", "") for line in self.map.splitlines()]


@dataclass(frozen=True)
class Declaration:
    """What a house rule's file says of itself."""

    game: str
    function: str
    line: int
    about: str
    moments: tuple[str, ...]  # names in When
    decisions: tuple[str, ...]  # for whose options it is called
    cards: dict[str, dict[str, Any]]
    symbols: dict[str, str]  # on the map -> its name
    counters: list[str]
    worth: dict[str, float]  # by the name of a card or symbol
    parameters: dict[str, Parameter]
    texts: frozenset[str]  # that its code holds
    calls: frozenset[str]
    digest: str  # of all but comments, docstrings and layout


class HouseRule(Section):
    """A rule that is code. It holds its source, so that it travels with the rules to runs and workers."""

    source: str
    file: str = ""  # its name, if it was read from one
    on: bool = True
    values: dict[str, Any]
    worth_scale: float = 1  # by which its hints to the players are multiplied
    declared: InstanceOf[Declaration] = Field(exclude=True)

    def as_dict(self) -> dict[str, Any]:
        scale = {} if self.worth_scale == 1 else {"worth_scale": self.worth_scale}
        return {"on": self.on, **self.values, **scale, "file": self.file, "source": self.source}


def team_name(seats: Iterable[int]) -> str:
    return "+".join(str(seat + 1) for seat in seats)


class Rules(Section, Shown):
    """A game's settings and, if it has them, its deck, board and house rules, checked. Make one with `load_rules`."""

    first_keys: ClassVar[tuple[str, ...]] = ()  # the settings of format 1
    has_own_cards: ClassVar[bool] = False  # whether the sheet says what their columns are
    house_card: ClassVar[dict[str, str]] = {}  # the keys that a house rule's card has unless it says otherwise

    game: str
    name: str = Field(min_length=1, max_length=MAX_NAME)
    house: Any = Field(alias="rules")  # the settings, among them `players` and `max_turns`
    cards: dict[str, Any] = {}
    track: Map = Field(default_factory=lambda: Map(map=""))
    house_rules: dict[str, HouseRule] = {}
    # Their cards that are out of the deck. When these rules are built on, those stay out or come back as they were.
    set_aside: dict[str, dict[str, Any]] = Field({}, exclude=True)
    # The other cards that have a count of 0, here or in the rules that these build on. A house rule may name them.
    left_out: dict[str, dict[str, Any]] = Field({}, exclude=True)
    # Whether they come from a run or the like, whose games must replay even if a house rule has a slip.
    is_stored: bool = Field(False, exclude=True)
    # From a file with sections such as [players.3.rules]: the rules for each of those counts, and under None the rest.
    _by_players: dict[int | None, "Rules"] = PrivateAttr(default_factory=dict)
    _file: str = PrivateAttr("")
    # The path, sheet and encoding of the file that the deck was read from. They are never stored.
    _deck_file: tuple[str, str | None, str | None] | None = PrivateAttr(None)

    @property
    def players(self) -> int:
        return self.house.players

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each, from 0. There are none where each plays for itself."""
        return ()

    def team_of(self, seat: int) -> tuple[int, ...]:
        return next((team for team in self.teams if seat in team), (seat,))

    @property
    def contestants(self) -> int:
        """The teams, or else the players."""
        return len(self.teams) or self.players

    def name_of(self, seat: int) -> str:
        """Of a seat from 0, where a win rate is given: "seat 2", or "team 2+4"."""
        return f"team {team_name(self.team_of(seat))}" if self.team_of(seat)[1:] else f"seat {seat + 1}"

    @property
    def series_keys(self) -> dict[str, str]:
        """The settings of a series that the game has, each with the name that it has here."""
        return {key: key for key in SERIES_KEYS if key in type(self.house).model_fields}

    @property
    def series(self) -> Series | None:
        """None where a game is a single race."""
        given: dict[str, Any] = {key: getattr(self.house, name, None) for key, name in self.series_keys.items()}
        if (given.get("races") or 1) == 1:
            return None
        points = tuple(given["points"] or usual_points(self.players))
        return Series(given["races"], points, given["order"] or FIXED, given.get("grid") or DRAWN)

    @property
    def one_race(self) -> Self:
        """Without the settings of a series. They are all that a race is played by, and all that a player learns."""
        names, given = self.series_keys.values(), self.house.model_dump(exclude_defaults=True)
        if not any(name in given for name in names) and not self._by_players:
            return self
        house = type(self.house)(**{name: value for name, value in given.items() if name not in names})
        rules = self.model_copy(update={"house": house})
        rules._by_players, rules._file = {count: each.one_race for count, each in self._by_players.items()}, ""
        return self if rules == self and rules._by_players == self._by_players else rules

    @property
    def needs_results(self) -> bool:
        """Whether a game that has one winner by its own rules may end otherwise under these."""
        return bool(self.teams)

    @property
    def is_cooperative(self) -> bool:
        """Whether all win or lose together, as one player does."""
        return self.players == 1 or len(self.teams) == 1

    @property
    def plays_for_score(self) -> bool:
        """Whether that is the aim, and not the win."""
        return False

    @property
    def starts(self) -> int:
        return self.track.map.count("S")

    @property
    def by_players(self) -> dict[int | None, "Rules"]:
        return self._by_players

    @property
    def file(self) -> str:
        """What the user named, if these are its rules with no setting changed."""
        return self._file

    @property
    def in_force(self) -> dict[str, HouseRule]:
        return {name: rule for name, rule in self.house_rules.items() if rule.on}

    @property
    def has_hooks(self) -> bool:
        """Whether it takes the engine for house rules."""
        return bool(self.in_force) or any(vars(card).get("target", "any") != "any" for card in self.cards.values())

    def brought(self, key: str) -> dict[str, Any]:
        """The `cards`, `symbols` or `worth` of all the house rules in force."""
        if key == "worth":
            rules = self.in_force.values()
            return {name: worth * rule.worth_scale for rule in rules for name, worth in rule.declared.worth.items()}
        return {name: value for rule in self.in_force.values() for name, value in getattr(rule.declared, key).items()}

    @property
    def counters(self) -> list[str]:
        return [name for rule in self.in_force.values() for name in rule.declared.counters]

    @property
    def bare_map(self) -> str:
        """Without the symbols of house rules."""
        symbols = (symbol for rule in self.house_rules.values() for symbol in rule.declared.symbols)
        return self.track.map.translate(dict.fromkeys(map(ord, symbols), "."))

    def about(self, setting: str) -> str:
        return getattr(type(self.house).model_fields.get(setting), "description", None) or ""

    def by_seat(self, key: str) -> list[int]:
        """A setting that is given by seat, from seat 1 on."""
        return [getattr(self.house, key).get(str(seat + 1), 0) for seat in range(self.players)]

    def as_dict(self) -> dict[str, Any]:
        """In the shape of a rules file. Runs are named by it, so a later key is left out while unused."""
        data = self.model_dump(by_alias=True, exclude={"house_rules"})
        in_use = self.house.model_dump(exclude_defaults=True)
        data["rules"] = {key: value for key, value in data["rules"].items() if key in self.first_keys or key in in_use}
        data["cards"] = {name: card.model_dump(exclude_defaults=True) for name, card in self.cards.items()}
        if not self.track.map:
            del data["track"]
        if self.house_rules:
            data["cards"] |= deepcopy(self.set_aside)
            data["house_rules"] = {name: rule.as_dict() for name, rule in self.house_rules.items()}
        return data

    def as_played(self) -> dict[str, Any]:
        """Like `as_dict`, but the same wherever a house rule's file lies and whatever its comments say."""
        data = self.as_dict()
        for name, rule in self.house_rules.items():
            data["house_rules"][name] |= {"file": "", "source": rule.declared.digest}
        return data

    def __repr__(self) -> str:
        cards = counted(sum(card.count for card in self.cards.values()), "card")
        return f"<Rules {self.name!r} of {self.game}: {counted(self.players, 'player')}, {cards}>"

    __str__ = __repr__

    def __hash__(self) -> int:
        return hash(json.dumps(self.as_dict()))

    def __eq__(self, other: object) -> bool:
        # The order of the cards decides how a seed shuffles them, so it counts.
        return isinstance(other, Rules) and json.dumps(self.as_dict()) == json.dumps(other.as_dict())


def check_deck(rules: Rules) -> None:
    if rules.has_own_cards:  # Those have higher limits, and are checked as they are read.
        return
    total = sum(card.count for card in rules.cards.values())
    if len(rules.cards) > MAX_CARD_KINDS:
        raise RulesProblem(("cards",), f"has {len(rules.cards)} kinds of card; the limit is {MAX_CARD_KINDS}.")
    if total > MAX_CARDS:
        raise RulesProblem(("cards",), f"has {total:,} cards; the limit is {MAX_CARDS:,}.")
