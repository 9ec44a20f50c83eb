"""Wrap a strategy's function as compiled code that takes a decision."""

import functools
import logging
import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.common.errors import StrategyError, ToolchainError
from sim.engine.game import Game
from sim.engine.players import Player, lot_of, params_record, part_of
from sim.engine.referee import View
from sim.engine.streams import below, next_word, skip_words
from sim.games.registry import game_named
from sim.house_rules.hooks.counts import has_worths, hooks_of, worth_of
from sim.jit.bits import call_strategy, count_bits, either, lowest_bit, rarely, shift_down
from sim.jit.compiler import Compiled, compiled
from sim.jit.faults import compile_fault
from sim.jit.fingerprint import Fingerprint, is_ours
from sim.jit.kernels import kernel
from sim.jit.records import address_of, copy, record_at, trusted_view_at, view_at
from sim.matches.strategy import Strategy, is_built_in

Choose = Callable[[int, int, int], int]
log = logging.getLogger("insidelane")
_TO_FRACTION = 2.0**-53
_SUBSET = "A strategy is compiled: keep to numbers, if, for, math, NumPy and functions written the same way."


@kernel
def draw_chance(player: Player) -> None:
    player.params.luck = next_word(player.stream)
    player.params.chance = shift_down(player.params.luck, 11) * _TO_FRACTION


@kernel
def _draw_chance_and_seed(player: Player) -> None:
    """For a strategy that uses `random` or `np.random`, whose compiled generators belong to the thread."""
    draw_chance(player)
    random.seed(player.params.luck & 0xFFFFFFFF)
    np.random.seed(shift_down(player.params.luck, 32))


def _viewer(chooser: Callable[..., object]) -> Callable[..., Any]:
    return trusted_view_at if is_ours(chooser.__module__) else view_at


def _picker(
    view_type: type[View], params_type: type[object], draw: Callable[..., None], pick: Callable[..., float]
) -> Choose:
    is_checked, view_of = not is_ours(pick.__module__), _viewer(pick)

    def choose(view_address: int, player_address: int, count: int) -> int:
        player = record_at(Player, player_address)
        record_at(view_type, view_address).option_count = count
        draw(player)
        index = pick(view_of(view_type, view_address), view_of(params_type, address_of(player.params)))
        if is_checked and rarely((index != int(index)) | (index < 0) | (index >= count)):
            raise ValueError("it picked an option that is not on offer")
        return int(index)

    return choose


@kernel
def _every_option(view: View, params: object) -> int:
    return 0


@kernel
def _never(view: View) -> bool:
    return False


@kernel
def _none(view: View, index: int) -> float:
    return 0.0


def _scorer(
    view_type: type[View],
    params_type: type[object],
    draw: Callable[..., None],
    score: Callable[..., float],
    game: Game,
    shortlist: Callable[..., int] | None,
) -> Choose:
    has_shortlist, listing = shortlist is not None, shortlist or _every_option
    unpack, view_of = game.unpack, _viewer(score)
    are_worths_told: Callable[..., bool] = has_worths if game.house_rules else _never
    worth_told: Callable[..., float] = worth_of if game.house_rules else _none

    def choose(view_address: int, player_address: int, count: int) -> int:
        view, player = view_of(view_type, view_address), record_at(Player, player_address)
        record_at(view_type, view_address).option_count = count
        draw(player)
        params = view_of(params_type, address_of(player.params))
        best, best_score, best_lot, are_told = 0, -math.inf, -1, are_worths_told(view)
        listed = 0 if are_told else listing(view, params)
        if has_shortlist and count_bits(listed) == 1:
            skip_words(player.stream, count)
            return lowest_bit(listed)
        for index in range(count):
            if has_shortlist and listed and not listed >> index & 1:
                continue
            points = float(score(view, unpack(view.options[index]), params))
            if rarely(are_told):
                points += worth_told(view, index)
            if rarely(math.isnan(points)):
                raise ValueError("it scored an option as NaN (not a number)")
            lot = lot_of(player.stream, index)
            better = (points > best_score) | ((points == best_score) & (lot > best_lot))
            best, best_lot = either(better, index, best), either(better, lot, best_lot)
            best_score = max(best_score, points)
        skip_words(player.stream, count)
        return best

    return choose


@functools.cache
def _compile_scorer(
    game: str, score: Callable[..., float], names: tuple[str, ...], name: str, view_of: Callable[..., Any]
) -> Compiled:
    view_type, params_type, unpack = game_named(game).view, params_record(names), game_named(game).unpack

    def score_one(view_address: int, part_address: int, packed_option: int) -> int:
        part = record_at(Player, part_address)
        params = view_of(params_type, address_of(part.params))
        part.score = score(view_of(view_type, view_address), unpack(packed_option), params)
        return 0

    return compiled(score_one, f"the scores of {name}", is_strategy=True)


def compile_scorer(built_in: Strategy, whole: Strategy) -> Compiled:
    """Code that scores one option, for a strategy that builds on this one. A user's may make an option up."""
    names, view_of = tuple(built_in.parameters), _viewer(whole.function)
    return _compile_scorer(built_in.game, built_in.function, names, built_in.name, view_of)


@functools.cache
def compile_stand_in(game: str) -> Compiled:
    """Code for the decisions that a strategy leaves to its base, which has parameters of its own."""
    view_type = game_named(game).view

    def leave_to_base(view_address: int, player_address: int, count: int) -> int:
        player = record_at(Player, player_address)
        base = part_of(player, 0)
        copy(base.stream, player.stream)
        code = base.code[view_at(view_type, view_address).decision]
        index = call_strategy(code, view_address, address_of(base), count)
        copy(player.stream, base.stream)
        return index

    return compiled(leave_to_base, "the link to a base strategy", is_strategy=True)


@functools.cache
def compile_answering(game: str) -> Compiled:
    """Code that answers a house rule's question with what the rule says is worth most."""
    view_type = game_named(game).view

    def answer(view_address: int, player_address: int, count: int) -> int:
        worths, stream = hooks_of(view_at(view_type, view_address)).worths, record_at(Player, player_address).stream
        record_at(view_type, view_address).option_count, best, ties = count, 0, 1
        for index in range(1, count):
            ties = 1 if worths[index] > worths[best] else ties + (worths[index] == worths[best])
            if worths[index] >= worths[best] and (ties == 1 or below(stream, ties) == 0):
                best = index
        return best

    return compiled(answer, "the answers to house rules", is_strategy=True)


def _compile(
    game: str,
    function: Callable[..., float],
    picks: bool,
    names: tuple[str, ...],
    name: str,
    shortlist: Callable[..., int] | None,
) -> Compiled:
    view_type, params_type = game_named(game).view, params_record(names)
    draw = draw_chance
    if Fingerprint(function, users_only=True).draws_at_random:
        draw = _draw_chance_and_seed
        log.warning("%s draws random numbers of its own. They follow the seed, but params.chance is much faster.", name)
    shared = view_type, params_type, draw, function
    entry = _picker(*shared) if picks else _scorer(*shared, game_named(game), shortlist)
    return compiled(entry, f"the strategy {name}", is_strategy=True)


# Ours cannot change while the program runs. A user's is looked over for edits every time.
_compile_once = functools.cache(_compile)


def compile_strategy(strategy: Strategy) -> Compiled:
    make = _compile_once if is_built_in(strategy.source) else _compile
    names = () if strategy.is_combination else tuple(strategy.parameters)  # One piece of code serves all of those.
    try:
        return make(strategy.game, strategy.function, strategy.picks, names, strategy.name, strategy.shortlist)
    except ToolchainError:
        raise
    except Exception as error:  # Numba reports a user's mistakes under many types.
        fault = compile_fault(strategy.function, error, _SUBSET)
        raise StrategyError(f"The strategy {strategy.label} cannot be compiled. {fault}") from error
