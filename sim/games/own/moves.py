"""A move as the engine needs it: what its choices are made from, and when it is on offer."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from sim.common.errors import suggest
from sim.games.own.cards import Cards, KindsOfCard, all_cards
from sim.games.own.cells import SEAT, GameCells
from sim.games.own.choosing import distinct
from sim.games.own.declaring import marks_of
from sim.games.own.fields import Field, Word
from sim.games.own.piles import Pile
from sim.games.own.rows import Each, Grid, Several
from sim.games.own.settings import Amount
from sim.games.own.verbs import others, seats, team
from sim.jit.translating.workspace import blame, word_code

Choice = Callable[[Any, tuple[Any, ...]], Iterable[Any]]  # (s, the choices before it) -> its options
Domain = Callable[[GameCells], list[Any]]  # all that a choice could ever be


def required_of(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty and each.kind != each.VAR_POSITIONAL]


def _from_a_field(field: Field[Any]) -> tuple[Choice, Domain] | None:
    """Of one that each seat has, the mover's own."""
    is_own = isinstance(field, Each) and isinstance(field.item, Pile | Several)
    source: Any = field.item if is_own else field  # type: ignore[attr-defined]

    def held(s: Any) -> Any:
        whole = field.__get__(s, Field)
        return whole[s._m[SEAT]] if is_own else whole

    if isinstance(source, Pile):
        return lambda s, given: distinct(held(s)), all_cards
    if isinstance(source, Grid):
        return lambda s, given: source.each_space(s._m), source.spaces
    if isinstance(source, Several):
        return lambda s, given: (source.space_at(s._m, index) for index in range(source.length(s._m))), source.spaces
    if isinstance(source, Word):
        return lambda s, given: source.words, lambda m: list(source.words)
    return None


def _choice(move: FunctionType, name: str, source: Any, before: int) -> tuple[Choice, Domain | None]:
    if isinstance(source, Field) and (made := _from_a_field(source)):
        return made
    if isinstance(source, Cards):
        return lambda s, given: KindsOfCard(s._m), all_cards
    if source in (others, seats, team):
        return lambda s, given: source(s), None
    if isinstance(source, FunctionType) and 0 <= (takes := len(required_of(source)) - 1) <= before:
        return lambda s, given: distinct(source(s, *given[:takes])), None
    if isinstance(source, Iterable) and not isinstance(source, str | Amount):
        items = (tuple(each) if isinstance(each, list) else each for each in source)
        values = tuple(dict.fromkeys(sorted(items) if isinstance(source, set | frozenset) else items))
        return lambda s, given: values, lambda m: list(values)
    raise blame(
        move,
        f"{name}= takes what to choose from: a pile, a board, others, some values such as range(1, 7), or a function "
        "of s and the choices before it, such as lambda s: range(s.pot).",
    )


@dataclass(frozen=True, eq=False)
class Move:
    name: str
    code: int
    function: FunctionType
    names: tuple[str, ...]  # of its choices
    choices: tuple[Choice, ...]
    domains: tuple[Domain | None, ...]
    when: Callable[..., object] | None
    when_takes: int  # how many of the choices
    phases: tuple[str, ...]
    together: bool
    secret: bool


def move_of(name: str, function: FunctionType) -> Move:
    marked = marks_of(function).move
    assert marked is not None
    sources, when, names = marked["choices"], marked["when"], required_of(function)[1:]
    if not required_of(function) or (required_of(function)[0] in sources):
        raise blame(function, f"A move takes the game first, as in def {name}(s{''.join(f', {e}' for e in sources)}).")
    for key in sources:
        if key not in names:
            hint = suggest(key, [*names, "when", "phase", "together", "secret"])
            raise blame(function, f"@move gives {key}=, and {name} takes no such choice. {hint}")
    for key in names:
        if key not in sources:
            raise blame(function, f"Say what {key} is chosen from, as in @move({key}=hand) or @move({key}=range(3)).")
    takes = required_of(when)[1:] if isinstance(when, FunctionType) else []
    is_swapped = any(each in names and names.index(each) != index for index, each in enumerate(takes))
    if when is not None and (
        not isinstance(when, FunctionType) or len(takes) > len(names) or is_swapped or not required_of(when)
    ):
        raise blame(function, f"when= takes a function such as lambda {', '.join(['s', *names])}: ..., in that order.")
    made = [_choice(function, key, sources[key], index) for index, key in enumerate(names)]
    choices, domains = tuple(each[0] for each in made), tuple(each[1] for each in made)
    traits = marked["phases"], marked["together"], marked["secret"]
    return Move(name, word_code(name), function, tuple(names), choices, domains, when, len(takes), *traits)
