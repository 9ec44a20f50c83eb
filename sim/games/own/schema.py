"""The rules of a designer's game: its text, what that declares, and the settings and cards in force.

They are plain data, so that a run opens without any of its code being run.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import ConfigDict, Field, ValidationError, model_validator

from sim.common.errors import quoted, suggest
from sim.common.limits import MAX_NAME
from sim.engine.schema import Key, Rules, RulesProblem, Section, fault_in_words, first_fault, to_flag, to_whole
from sim.engine.series_keys import SeriesSettings
from sim.games.own.cards import FLAG, FRACTION, NUMBER, WORD
from sim.games.own.cells import MOST_NUMBER

MOST_KINDS, MOST_CARDS = 500, 2000
Rows = Mapping[str, Mapping[str, Any]]  # by a card's name and then by column
_BLANK = {NUMBER: 0, FRACTION: 0.0, FLAG: False, WORD: ""}


class DeclaredSetting(Section):
    default: Any
    low: int | float = 0
    high: int | float = 0
    choices: tuple[str, ...] = ()
    about: str = ""


class DeclaredStrategy(Section):
    about: str
    parameters: dict[str, tuple[float, float | None, float | None, str]]  # as a Parameter; None for no bound


class DeclaredCount(Section):
    label: str
    per_seat: bool


class Declared(Section):
    digest: str  # of the text, but for its comments and layout
    title: str
    about: str
    settings: dict[str, DeclaredSetting]
    sides: tuple[str, ...]
    counts: dict[str, DeclaredCount]
    piles: dict[str, bool] = {}  # noqa: RUF012 (whether each begins full)
    has_score: bool
    plays_for_score: bool
    lowest_wins: bool = False
    strategies: dict[str, DeclaredStrategy]
    # As the game's own sheet had them.
    columns: dict[str, str] = {}  # noqa: RUF012
    cards: dict[str, dict[str, Any]] = {}  # noqa: RUF012


class Values(Section):
    """Settings, or a card's columns."""

    model_config = ConfigDict(extra="allow")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def _to_fraction(value: object) -> float:
    text = str(value).strip().replace("−", "-")
    # 1,500 and 1.500 are a fraction in some countries, and a whole number in others.
    is_ambiguous = isinstance(value, str) and re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3}|\.\d\d0)", text)
    if not is_ambiguous and not isinstance(value, bool) and re.fullmatch(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?", text):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    raise ValueError(f"must be a number, not {quoted(value)}.")


def typed(value: object, holds: str) -> Any:
    if value is None or value == "":
        return _BLANK[holds]
    if holds == NUMBER:
        return to_whole(value, -MOST_NUMBER, MOST_NUMBER)
    if holds == WORD and not isinstance(value, str | int | float):
        raise ValueError(f"must be a word, not {quoted(value)}.")
    return _to_fraction(value) if holds == FRACTION else to_flag(value) if holds == FLAG else str(value).strip()


def columns_of(cards: Rows) -> dict[str, str]:
    """What each holds: the narrowest kind that fits all its cells."""
    columns = {}
    for column in dict.fromkeys(key for card in cards.values() for key in card if key != "count"):
        for holds in (WORD, FLAG, FRACTION, NUMBER):
            with suppress(ValueError):
                for card in cards.values():
                    typed(card.get(column), holds)
                columns[column] = holds
    return columns


def _sides(value: object, known: tuple[str, ...]) -> list[str]:
    given = re.split(r"[+,]", value) if isinstance(value, str) else value
    if not isinstance(given, list | tuple) or not 0 < len(given) <= max(len(known), 8):
        raise ValueError(f"must name the sides that take part, as in {'+'.join(known[:2])}, not {quoted(value)}.")
    return [_one_of(name, known) for name in given]


def _one_of(value: object, choices: tuple[str, ...]) -> str:
    if (match := next((each for each in choices if each.casefold() == str(value).strip().casefold()), None)) is None:
        raise ValueError(f"cannot be {quoted(value)}. {suggest(str(value), choices)}")
    return match


def _setting(name: str, value: object, declared: Declared) -> Any:
    setting = declared.settings[name]
    if name == "sides":
        return _sides(value, declared.sides)
    if setting.choices:
        return _one_of(value, setting.choices)
    if isinstance(setting.default, bool):
        return to_flag(value)
    if name == "players" and setting.low == setting.high and str(value) != str(setting.low):
        raise ValueError(
            f"must be {setting.low}, not {quoted(value)}. For other numbers, the game must say that it can be played "
            f"by them, as in players = Setting({setting.low}, low=2, high=6)."
        )
    if isinstance(setting.default, int):
        return to_whole(value, int(setting.low), int(setting.high))
    if not setting.low <= (number := _to_fraction(value)) <= setting.high:
        raise ValueError(f"must be from {setting.low:,} to {setting.high:,}, not {quoted(value)}.")
    return number


def _series_keys(declared: Declared) -> dict[str, str]:
    """A game's own setting keeps its name, and that of the series gives way."""
    taken = {name.lower() for name in declared.settings}
    names = {key: f"series_{key}" if key in taken else key for key in SeriesSettings.model_fields}
    return {} if taken & set(names.values()) else names


def _series_settings(given: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """Those that are in use, so that the rules of a single game are stored without them."""
    try:
        series = SeriesSettings(**{key: given[name] for key, name in names.items() if name in given})
    except ValidationError as invalid:
        error = first_fault(invalid)
        raise RulesProblem(("rules", names[str(error["loc"][0])]), fault_in_words(error, ())) from None
    return {names[key]: value for key, value in series.model_dump(exclude_defaults=True).items()}


def _settings(given: Mapping[str, Any], declared: Declared) -> dict[str, Any]:
    of_series = _series_keys(declared)
    names, values = {name.lower(): name for name in declared.settings}, {}
    for key, value in ({name: each.default for name, each in declared.settings.items()} | dict(given)).items():
        if key in of_series.values():
            continue
        if key.lower() not in names:
            hint = suggest(key, [*declared.settings, *of_series.values()])
            raise RulesProblem(("rules", key), f"is not a known key. {hint}")
        try:
            values[names[key.lower()]] = _setting(names[key.lower()], value, declared)
        except ValueError as error:
            raise RulesProblem(("rules", key), str(error)) from None
    if (teams := values.get("teams")) and values["players"] % teams:
        message = f"must make {teams} equal teams, and {values['players']} does not."
        raise RulesProblem(("rules", "players"), message, versus=("rules", "teams"))
    return values | _series_settings(given, of_series)


def _card(key: Key, given: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    card = {}
    for column in dict.fromkeys(["count", *columns, *given]):
        if column != "count" and column not in columns:
            raise RulesProblem((*key, column), f"is no column of the cards. {suggest(column, ['count', *columns])}")
        try:
            is_count = column == "count"
            card[column] = (
                to_whole(given[column], 0, MOST_CARDS) if is_count else typed(given.get(column), columns[column])
            )
        except ValueError as error:
            raise RulesProblem((*key, column), str(error)) from None
    return card


def typed_cards(given: Rows, columns: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    for name, card in given.items():
        if not 0 < len(name) <= MAX_NAME:
            raise RulesProblem(("cards", name), f"needs a name of 1 to {MAX_NAME} characters.")
        if "count" not in card or (columns and len(card) == 1):
            hint = suggest(name, (other for other, keys in given.items() if len(keys) > len(card)))
            raise RulesProblem(("cards", name), f"is no known card. {hint} A new one needs a count and its columns.")
    cards = {name: _card(("cards", name), card, columns) for name, card in given.items()}
    if len(cards) > MOST_KINDS or sum(card["count"] for card in cards.values()) > MOST_CARDS:
        raise RulesProblem(("cards",), f"are too many: the limits are {MOST_KINDS} kinds and {MOST_CARDS:,} cards.")
    return cards


class OwnRules(Rules):
    has_own_cards: ClassVar = True
    house: Values = Field(alias="rules")
    cards: dict[str, Values] = {}  # noqa: RUF012
    source: str
    declared: Declared
    columns: dict[str, str] = {}  # noqa: RUF012

    @model_validator(mode="before")
    @classmethod
    def _check(cls, data: dict[str, Any]) -> dict[str, Any]:
        settings = _settings(data.get("rules", {}), Declared.model_validate(data["declared"]))
        return data | {"rules": settings, "cards": typed_cards(data["cards"], data.get("columns", {}))}

    @property
    def settings(self) -> dict[str, Any]:
        return self.house.model_dump()

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        count = getattr(self.house, "teams", 0)
        return tuple(tuple(range(first, self.players, count)) for first in range(count))

    @property
    def series_keys(self) -> dict[str, str]:
        return _series_keys(self.declared)

    @property
    def plays_for_score(self) -> bool:
        return self.declared.plays_for_score and self.series is None

    def about(self, setting: str) -> str:
        for key, name in self.series_keys.items():
            if name == setting:
                return SeriesSettings.model_fields[key].description or ""
        return self.declared.settings[setting].about if setting in self.declared.settings else ""

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude={"house_rules", "track"})

    def as_played(self) -> dict[str, Any]:
        return {key: value for key, value in self.as_dict().items() if key != "declared"} | {
            "source": self.declared.digest
        }

    def as_declared(self) -> "OwnRules":
        """With nothing changed."""
        declared = self.declared
        own = {"source": self.source, "declared": declared, "columns": declared.columns, "cards": declared.cards}
        return OwnRules.model_validate({"game": self.game, "name": declared.title, **own})
