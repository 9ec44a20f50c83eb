"""What a strategy is. The `strategies` package defines and finds them; `sim` only plays them."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sim.common.display import Shown
from sim.common.errors import InputError, quoted, suggest
from sim.common.parameter import Parameter
from sim.common.sharing import short_path
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.jit.fingerprint import Fingerprint, code_digest
from sim.learning.weights import Weights

SAVED_FORMAT = 1
LEARNED = "learned"  # the source of a player that is only its weights
_FIRST_FIELDS = ("label", "source", "values", "code", "about", "opening_card")


def is_built_in(source: str) -> bool:
    """Whether a strategy's source is a built-in name: not a file, nor empty as for one from a notebook."""
    return bool(source) and not source.lower().endswith(".py")


class Barred(NamedTuple):
    """What a player must do without; see sim/engine/bar.py."""

    card: str  # or nothing, to bar the choices themselves
    choices: tuple[str, ...] = ()
    is_inverted: bool = False  # It must then take them whenever it can.

    @staticmethod
    def from_json(text: str) -> "Barred | None":
        if not text:
            return None
        card, choices, is_inverted = json.loads(text)
        return Barred(card, tuple(choices), is_inverted)


@dataclass(frozen=True)
class Entrant:
    """What a run's folder keeps of a strategy: enough to name it, find it again and notice an edit."""

    label: str
    source: str
    values: Mapping[str, float]
    code: str = ""
    about: str = ""
    opening_card: str | None = None
    numbers: str = ""  # a digest of what `prepare` gave, and of the constants that `code` leaves out
    weights: str = ""  # the fingerprint of a learned player's
    barred: str = ""  # a Barred, as JSON

    def as_dict(self) -> dict[str, Any]:
        """Runs are named by it, so a field that came after format 1 is left out while unused."""
        unused = asdict(Entrant(self.label, self.source, self.values))
        return {key: value for key, value in asdict(self).items() if key in _FIRST_FIELDS or value != unused[key]}

    def was_edited_into(self, now: "Entrant", same_python: bool) -> bool:
        """A built-in strategy's code may be tidied between versions, and bytecode differs between Pythons."""
        other_code = self.code != now.code and same_python and not is_built_in(self.source)
        return (
            (self.values, self.weights) != (now.values, now.weights)
            or other_code
            or self.numbers not in ("", now.numbers)
        )


@dataclass(frozen=True, repr=False)
class Strategy(Shown):
    """A way of playing one game: a function that takes some decisions, and a fallback for the rest."""

    game: str
    name: str
    function: Callable[..., Any]
    decisions: frozenset[int]
    picks: bool = False  # the function returns an option's index, not a score
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    given: Mapping[str, float] = field(default_factory=dict)
    prepare: Callable[[Rules], ArrayLike] | None = None
    fallback: "Strategy | None" = None
    source: str = ""  # a built-in name or a file; empty for one defined in a script or notebook
    title: str | None = None
    opening_card: str | None = None
    barred: Barred | None = None
    plans: bool = True  # False spares a game the working out of what only planners read
    parts: tuple["Strategy", ...] = ()  # the built-in one that it builds on, or the habits that it combines
    is_python: bool = False  # not compiled: the function takes a view and the options, and returns one
    weights: tuple[Weights, ...] = ()  # of a learned player, by number of players; a match keeps the one that it uses
    needs_its_board: bool = False  # whether they mean nothing on another
    # Of a designer's game. It gives a player of a state its code under some rules, and returns what that must keep.
    install: Callable[[Rules, Any, Any, "Strategy"], object] | None = None
    teach: Callable[[Rules, "Strategy"], Weights] | None = None  # of one that learns whatever rules it is to play
    # To save time, a built-in one may say which options could score highest: a bit for each, or 0 for any.
    shortlist: Callable[..., int] | None = None

    @property
    def is_combination(self) -> bool:
        return len(self.parts) > 1

    def parts_as_set(self) -> list["Strategy"]:
        """A combination's parameters are those of its habits."""
        if not self.is_combination:
            return list(self.parts)
        return [
            part.using(**{key: self.values[key_in_combination(part, key)] for key in part.parameters})
            for part in self.parts
        ]

    @property
    def values(self) -> dict[str, float]:
        return {name: float(self.given.get(name, p.default)) for name, p in self.parameters.items()}

    @property
    def label(self) -> str:
        settings = ",".join(f"{name}={value:.10g}" for name, value in self.given.items())
        return self.title or (f"{self.name}:{settings}" if settings else self.name)

    @property
    def about(self) -> str:
        return " ".join((self.function.__doc__ or "").strip().split("\n\n")[0].split())

    def __repr__(self) -> str:
        return f"<Strategy {self.label} for {self.game}>"

    def using(self, /, **values: float) -> "Strategy":
        """The same strategy with other values for some parameters."""
        for name, value in values.items():
            if name not in self.parameters:
                raise InputError(f"{self.name} has no parameter {quoted(name)}. {suggest(name, self.parameters)}")
            parameter = self.parameters[name]
            if isinstance(value, bool) or not isinstance(value, Real) or not abs(value) < 1e300:
                raise InputError(f"{self.name}: {name} must be a number, not {quoted(value)}.")
            if not parameter.low <= value <= parameter.high:
                limits = f"from {parameter.low:g} to {parameter.high:g}"
                raise InputError(f"{self.name}: {name} must be {limits}, not {value:g}.")
        return replace(self, given={**self.given, **values}, title=None if values else self.title)

    def named(self, title: str) -> "Strategy":
        """The same strategy under another name in results."""
        return replace(self, title=title)

    def entrant(self, prepared: Sequence[float] = ()) -> Entrant:
        """`prepared` is what `prepare` made of the rules."""
        return replace(self._entrant(prepared), barred=json.dumps(self.barred) if self.barred else "")

    def _entrant(self, prepared: Sequence[float]) -> Entrant:
        if self.weights:
            values = {key: value for key, value in self.values.items() if key == "mistakes" and value}
            return Entrant(
                self.label, LEARNED, values, "", self.about, self.opening_card, "", self.weights[0].fingerprint
            )
        source = short_path(self.source) if self.source and not is_built_in(self.source) else self.source
        if self.install:
            code = hashlib.sha256(getattr(self.install, "text", "").encode()).hexdigest()[:24]
            return Entrant(self.label, source, self.values, code, self.about)
        if self.is_python:  # What it reaches may be any object of any library, so only its own code is known.
            code = code_digest(self.function)
            return Entrant(self.label, source, self.values, code, self.about, self.opening_card)
        known = game_named(self.game).decisions
        # To take every decision is the same choice, however many a later version has.
        taken = getattr(known, "first_members", known) if self.decisions >= set(known) else self.decisions
        root = self.function, self.prepare, tuple(sorted(map(int, taken))), *(part.label for part in self.parts)
        code = Fingerprint(root, users_only=True).code
        numbers = Fingerprint(self.function, users_only=True).constants.encode() + np.asarray(prepared, float).tobytes()
        digest = hashlib.sha256(numbers).hexdigest()[:24] if numbers else ""
        return Entrant(self.label, source, self.values, code, self.about, self.opening_card, digest)


def key_in_combination(habit: Strategy, parameter: str) -> str:
    return f"{habit.name.replace('-', '_')}_{parameter}"
