"""The sections of a rules file that name house rules: find each one's source, and check it against the game."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_HOUSE_RULES, MAX_NAME
from sim.common.parameter import Parameter
from sim.common.words import key_spelling
from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.schema import Declaration, HouseRule, Key, RulesProblem, to_flag, to_whole
from sim.house_rules.catalogue import shipped
from sim.house_rules.hooks.state import MAX_NAMES
from sim.house_rules.source.declaration import OWN_KEYS, FaultyRule, declared_in

SECTION = "house_rules"
WORTH_SCALE = "worth_scale"
_LARGEST, _SCALES = 10**9, Parameter(1.0, 0, 100)


def rule_spelling(name: str) -> str:
    return key_spelling(name).replace("_", "-")


def _check_against(game: Game, declared: Declaration) -> None:
    if declared.game != game.key:
        raise FaultyRule(declared.line, f"It is a rule for {quoted(declared.game)}, not for {game.key}.")
    for kind, names, known in (
        ("When", declared.moments, [when.name for when in sorted(required(game.house_rules).moment_fields)]),
        ("Decision", declared.decisions, list(game.decisions.__members__)),
    ):
        for name in set(names) - set(known):
            raise FaultyRule(declared.line, f"{game.key} has no {kind}.{name}. {suggest(name, known)}")
    taken = required(game.board).symbols
    for symbol in declared.symbols:
        if len(symbol) > 1 or symbol.lower() in taken.lower() or symbol in " '\"," or not symbol.isprintable():
            message = f"{quoted(symbol)} cannot be a symbol. Take one letter that is not among {' '.join(taken)}"
            raise FaultyRule(declared.line, message)


def _value(given: Any, parameter: Parameter) -> float | str:
    """Of the same kind as the default."""
    if isinstance(parameter.default, bool):
        return to_flag(given)
    if isinstance(parameter.default, str):
        if not isinstance(given, str):
            raise ValueError(f"must be a text in quotes, not {quoted(given)}.")
        return given
    low, high = max(parameter.low, -_LARGEST), min(parameter.high, _LARGEST)
    if isinstance(parameter.default, int):
        return to_whole(given, int(low), int(high))
    if type(given) not in (int, float) or not low <= given <= high:
        raise ValueError(f"must be a number from {low:,g} to {high:,g}, not {quoted(given)}.")
    return float(given)


def _house_rule(game: Game, name: str, keys: Mapping[str, object], own: Iterable[str]) -> HouseRule:
    key: Key = (SECTION, name)
    source, file = keys.get("source", shipped(game.key).get(name)), str(keys.get("file", ""))
    if not 0 < len(name) <= MAX_NAME:
        raise RulesProblem(key, f"needs a name of 1 to {MAX_NAME} characters.")
    if not isinstance(source, str):
        hint = (
            f'{suggest(name, dict.fromkeys([*own, *shipped(game.key)]))} For one of your own, add file = "{name}.py".'
        )
        raise RulesProblem(key, f"is no house rule that {game.key} ships with. {hint}")
    try:
        declared = declared_in(source)
        _check_against(game, declared)
    except FaultyRule as fault:
        line = f", line {fault.line}" if fault.line else ""
        raise InputError(f"{file or f'The source of the house rule {name}'}{line}: {fault.message}") from None
    for unknown in keys.keys() - {*OWN_KEYS, WORTH_SCALE, *declared.parameters}:
        raise RulesProblem(
            (*key, unknown), f"is not a known key. {suggest(unknown, [*declared.parameters, 'on', 'file'])}"
        )
    values = {}
    # A rule that has a parameter of that name keeps it.
    scale = {} if WORTH_SCALE in declared.parameters else {WORTH_SCALE: _SCALES}
    for each, parameter in {"on": Parameter(True), **scale, **declared.parameters}.items():
        try:
            values[each] = _value(keys.get(each, parameter.default), parameter)
        except ValueError as error:
            raise RulesProblem((*key, each), str(error)) from None
    is_on, worth_scale = bool(values.pop("on")), float(values.pop(WORTH_SCALE)) if scale else 1.0
    return HouseRule(source=source, file=file, on=is_on, values=values, worth_scale=worth_scale, declared=declared)


def house_rules_of(game: Game, sections: Mapping[str, Mapping[str, object]]) -> dict[str, HouseRule]:
    own = [name for name, keys in sections.items() if "source" in keys]
    rules = {name: _house_rule(game, name, keys, own) for name, keys in sections.items()}
    in_force = {name: rule.declared for name, rule in rules.items() if rule.on}
    if len(in_force) > MAX_HOUSE_RULES:
        raise RulesProblem((SECTION,), f"has {len(in_force)} rules in force; the limit is {MAX_HOUSE_RULES}.")
    owners: dict[tuple[str, str], str] = {}
    for name, declared in in_force.items():
        counted = [*declared.counters, *declared.symbols.values()]
        for kind, names in (("card", [*declared.cards]), ("symbol", [*declared.symbols]), ("name", counted)):
            for each in names:
                if (kind, each.casefold()) in owners:
                    owner = owners[kind, each.casefold()]
                    raise RulesProblem((SECTION, name), f"declares the {kind} {quoted(each)}, as {owner} has done.")
                owners[kind, each.casefold()] = name
    if sum(kind == "name" for kind, _ in owners) > MAX_NAMES:
        raise RulesProblem((SECTION,), f"has more counters and symbols than the limit of {MAX_NAMES}.")
    return rules


def with_their_cards(
    cards: Mapping[str, Mapping[str, object]], rules: Mapping[str, HouseRule], defaults: Mapping[str, str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The deck with the cards of the rules in force, and what was said of the rules' cards that are not in it."""
    deck, aside, typed = dict(cards), {}, {name.casefold(): name for name in cards}
    in_force = {name.casefold() for rule in rules.values() if rule.on for name in rule.declared.cards}
    for rule in rules.values():
        for name, keys in rule.declared.cards.items():
            name = typed.get(name.casefold(), name)
            if rule.on and deck.get(name, {}).get("count") not in (0, "0"):
                deck[name] = {**defaults, **keys, **deck.get(name, {})}
            elif name in deck and (rule.on or name.casefold() not in in_force):
                aside[name] = deck.pop(name)
    return deck, aside
