"""Compile the house rules in force, and hand them to a state's hooks."""

import functools
import linecache
import sys
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.common.errors import InputError, ToolchainError, suggest
from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.schema import HouseRule, Rules
from sim.house_rules.catalogue import require_trusted_rules
from sim.house_rules.hooks.counts import KEPT_PLACES, store_count
from sim.house_rules.hooks.endings import DIFFERENT_WINNERS, EVERY_CAR_OUT
from sim.house_rules.hooks.state import (
    FIRST_DECISION,
    HAND,
    MAX_DEPTH,
    MAX_OFFERS,
    MAX_QUEUED,
    TABLE,
    Fault,
    HookedState,
    Hooks,
    Now,
    Status,
    When,
)
from sim.house_rules.source.declaration import FaultyRule, declared_in
from sim.house_rules.source.needs import SHOWING, uses
from sim.house_rules.source.rewriting import AT_LINE, rewritten
from sim.house_rules.verb_checks import at_line
from sim.jit.bits import lowest_bit, name_code
from sim.jit.compiler import Compiled, compiled
from sim.jit.faults import compile_fault, place_in_code
from sim.jit.fingerprint import Fingerprint
from sim.jit.records import DOUBLE, LONG, address_of, field, fill, many, record, view_at

_SUBSET = "A house rule is compiled: keep to its verbs, numbers, if, for, math and functions written the same way."
_HINTS = (
    (r"'(number)' is read-only", "To change now.number, write change_to(race, ...)."),
    (r"'(\w+)' is read-only", "'{}' is read-only. A house rule changes the game only through its verbs."),
    (r"setitem\(readonly array|Cannot modify readonly array", "A global cannot be changed. Declare a counter."),
)


def _file_of(name: str, rule: HouseRule) -> str:
    """Its lines are those that the rules hold, whatever has become of the file."""
    file = rule.file or f"{name}.py"
    linecache.cache[file] = len(rule.source), None, rule.source.splitlines(keepends=True), file
    return file


def _function_in(source: str, file: str, worth_scale: float) -> Callable[..., object]:
    scope: dict[str, Any] = {"__name__": "insidelane_house_rule", AT_LINE: at_line}
    try:
        exec(compile(rewritten(source, worth_scale), file, "exec"), scope)
    except FaultyRule as fault:
        raise InputError(f"{file}, line {fault.line}: {fault.message}") from None
    except (Exception, SystemExit) as error:  # It is the user's code, and may raise anything.
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, ImportError) and (error.name or "").startswith("sim.house_rules."):
            missing, names = str(error).split("'")[1], getattr(sys.modules.get(str(error.name)), "__dict__", ())
            known = sorted((name for name in names if name[0] != "_"), key=lambda name: (not name.isupper(), name))
            cause = f"There is no {missing!r} to import. {suggest(missing, known)}"
        raise InputError(f"{file}, line {lines[-1] if lines else getattr(error, 'lineno', 1)}: {cause}") from None
    return scope[declared_in(source).function]


@functools.lru_cache(maxsize=256)
def _params_record(source: str) -> Any:
    kinds = {name: type(parameter.default) for name, parameter in declared_in(source).parameters.items()}
    return record(type("Params", (), {name: field(DOUBLE if kind is float else LONG) for name, kind in kinds.items()}))


@functools.cache
def _compile(name: str, source: str, file: str, race_type: type, worth_scale: float) -> Compiled:
    function, params_type = _function_in(source, file, worth_scale), _params_record(source)
    if Fingerprint(function, users_only=True).draws_at_random:
        raise InputError(f"{file} draws random numbers of its own, which no game could repeat. Use roll(race, sides).")

    def call_rule(race_address: int, now_address: int, params_address: int) -> int:
        function(view_at(race_type, race_address), view_at(Now, now_address), view_at(params_type, params_address))
        return 0

    try:
        return compiled(call_rule, f"the house rule {name}", is_strategy=True)
    except ToolchainError:
        raise
    except Exception as error:  # Numba reports a user's mistakes under many types.
        fault = compile_fault(function, error, _SUBSET, _HINTS)
        raise InputError(f"The house rule {name} cannot be compiled. {fault}") from error


def compile_house_rules(game: Game, rules: Rules) -> list[Compiled]:
    require_trusted_rules(rules)
    return [
        _compile(name, rule.source, _file_of(name, rule), game.view, rule.worth_scale)
        for name, rule in rules.in_force.items()
    ]


@functools.cache
def _verb_handler(entry: Callable[[int, int, int], int]) -> Compiled:
    return compiled(entry, "the verbs of house rules", is_strategy=True)


def _lay_out_counts(hooks: Hooks, game: Game, rules: Rules) -> None:
    board = required(game.board)
    spaces, symbols, worth = board.spaces(rules), rules.brought("symbols"), rules.brought("worth")
    hooks.kinds, hooks.spaces = len(rules.cards), max(spaces) + 1
    hooks.kept_places = 1 << TABLE | (0 if game.has_hands else -1 << HAND)
    hooks.is_space = np.isin(np.arange(board.cells), list(spaces))
    names, hooks.first_marked = [*rules.counters, *symbols.values()], KEPT_PLACES * hooks.kinds + 1
    hooks.counters, hooks.names = len(rules.counters), len(names)
    hooks.spaces_marked = hooks.spaces if symbols else 0
    sizes = [hooks.spaces_marked, *[TABLE + 1] * hooks.counters, *[hooks.spaces] * len(symbols)]
    *firsts, end = hooks.first_marked + np.cumsum(sizes)
    fill(hooks.first_count, firsts)
    fill(hooks.name_codes, [*map(name_code, names)])
    fill(hooks.symbol_worth, [worth.get(name, 0) for name in names])
    if uses(rules, SHOWING):
        hooks.first_shown, end = end, end + rules.players**2 * hooks.kinds
    hooks.has_worths, hooks.counts = bool(worth), np.zeros(end, np.int16)
    for space, symbol in spaces.items():
        if symbol in symbols:
            store_count(hooks, names.index(symbols[symbol]), space, 1)
    hooks.initial_counts = np.array(hooks.counts)


def install_hooks(state: HookedState, game: Game, rules: Rules) -> None:
    hooks = state.hooks
    hooks.rule_count = len(rules.in_force)
    fill(hooks.code, [each.address for each in compile_house_rules(game, rules)])
    hooks.verb_handler = _verb_handler(required(game.house_rules).verb_handler).address
    for index, (name, rule) in enumerate(rules.in_force.items()):
        declared, params = rule.declared, _params_record(rule.source).from_address(address_of(hooks.params[index]))
        hooks.rule_codes[index] = name_code(name)
        if "declare_winner" in declared.calls:
            hooks.may_name_winner |= 1 << index
        for key, value in rule.values.items():
            setattr(params, key, name_code(value) if isinstance(value, str) else value)
        decisions = game.decisions.__members__ if When.OPTION.name in declared.moments else declared.decisions
        for moment in declared.moments:
            hooks.rules_at[When[moment]] |= 1 << index
        for decision in decisions:
            hooks.rules_at[FIRST_DECISION + game.decisions[decision]] |= 1 << index
    _lay_out_counts(hooks, game, rules)
    hooks.checks_endings = not rules.is_stored
    hooks.saved_status, hooks.saved_counts = many(Status, 1), np.array(hooks.counts)
    for key in "other card other_card space origin heading number dv _moves".split():
        setattr(hooks.blank, key, -1)
    hooks.moments, hooks.queue = many(Now, MAX_DEPTH), many(Now, MAX_QUEUED)
    hooks.offered, hooks.offered_worths = np.zeros(MAX_OFFERS, np.int32), np.zeros(MAX_OFFERS, np.float32)
    hooks.worths = np.zeros(len(state.seen.options), np.float32)


def _place(rules: Rules, index: int, line: int) -> str:
    name, rule = list(rules.in_force.items())[index]
    return place_in_code(_file_of(name, rule), line)


def _different_winners(fault: Fault, rules: Rules, second: int, where: str) -> str:
    names, first = list(rules.in_force), lowest_bit(fault.naming_rules)
    choices = (
        f"{names[index]} names seat {fault.winners[index] + 1}. See {_place(rules, index, fault.winner_lines[index])}\n"
        for index in (first, second)
    )
    return (
        f"The house rules {names[first]} and {names[second]} name different winners in {where}.\n{''.join(choices)}"
        "Switch one off, or decide between the two in one rule."
    )


def rule_at_fault(state: HookedState, rules: Rules, error: Exception, where: str) -> InputError | None:
    """If a rule was running when the game failed. `where` is as in "game 3 of seed 1"."""
    if not rules.has_hooks:
        return None
    hooks, fault = state.hooks, state.hooks.fault
    is_out_of_range, fault.is_out_of_range = fault.is_out_of_range, False  # The state may be played in again.
    if not hooks.status.rule:
        return None
    index = hooks.status.rule - 1
    name, place = list(rules.in_force)[index], _place(rules, index, hooks.status.line)
    if str(error) == DIFFERENT_WINNERS:
        return InputError(_different_winners(fault, rules, index, where))
    if str(error) == EVERY_CAR_OUT:
        return InputError(
            f"The house rule {name} leaves every car out of the race in {where}, so nobody can win. See {place}\n"
            "Spare the last car, or name a winner with declare_winner."
        )
    cause = str(error) if str(error).startswith("it ") else f"{type(error).__name__}: {error}"
    if is_out_of_range:
        cause += f". It gave {fault.number:,.15g}, and the range is {fault.low:,} to {fault.high:,}"
    when = When(hooks.moments[max(hooks.status.depth - 1, 0)].when).name
    return InputError(
        f"The house rule {name} failed in {where}: {cause}. See {place}\n"
        f"It was turn {state.seen.turn}, at the moment {when}."
    )
