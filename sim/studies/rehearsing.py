"""Rehearse a designer's game: does it run, is it the game that was meant, and what never comes up?"""

import contextlib
import io
import sys
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from sim.common.words import listed
from sim.games.own import examples
from sim.games.own.cells import Event, GameOver
from sim.games.own.choosing import QUESTION, words_of
from sim.games.own.schema import OwnRules
from sim.games.own.texts import GameError
from sim.games.registry import game_of
from sim.jit.compiler import uncompiled
from sim.jit.translating.program import fault_of
from sim.jit.translating.workspace import word_code
from sim.matches.match import Match
from sim.matches.own_events import OwnEvents
from sim.matches.simulator import Simulator, state_for
from sim.positions.conformance import faults_of
from sim.positions.stepper import Stepper
from sim.stats.outcomes import outcomes_of
from strategies.catalogue import built_in

_GAMES, _MOST_EVENTS = 5000, 1_000_000  # at random, whichever comes first. Each other strategy has a tenth.
_UNCOMPILED_GAMES, _UNCOMPILED_DECISIONS = 20, 500
_REDEALS = 2000


class Rehearsal(NamedTuple):
    games: int
    unfinished: int
    played_by: list[str]
    uncompiled_games: int
    examples: list[str]
    always: list[str]
    moves: dict[str, int]  # and questions: the times that each came up
    unused_moves: list[str]
    unused_cards: list[str]  # that never moved and were never chosen
    unchosen_cards: list[str]  # that moved, in a game where other cards were chosen


def _run_examples(rules: OwnRules) -> list[str]:
    """Under the game's own settings and cards, which are those that they were written for."""
    named = state_for(rules := rules.as_declared(), False).built.layout.definition.examples
    for name, function in named.items():
        m = (state := state_for(rules, False)).cells
        try:
            examples.set_up(m, 0)
            with contextlib.suppress(GameOver):
                function(state.built.layout.state(m))
        except Exception as error:  # It is the designer's code, and may raise anything.
            views: Any = game_of(rules).views_of(rules, state)
            now = "\n".join(
                f"    {line}"
                for line in [f"it is the move of seat {state.seen.seat + 1}", *views.lines(views.known_to(0))]
            )
            raise GameError(f"{fault_of(error)}\nThat is in the example {name}. By then:\n{now}") from None
    return list(named)


def _compare_uncompiled(match: Match, compiled: Simulator) -> int:
    decisions = compiled.play(0, _UNCOMPILED_GAMES)["decisions"].cumsum()
    games = max(int((decisions <= _UNCOMPILED_DECISIONS).sum()), 1)
    with uncompiled():
        again = Simulator(match).play(0, games)
    for name, values in compiled.play(0, games).items():
        for game in np.flatnonzero(values != again[name])[:1]:
            raise GameError(
                f"Game {game} goes otherwise in plain Python than compiled: its {name} is {again[name][game]} and "
                f"not {values[game]}. Look for a print() that changes the game, or a generator that is used twice."
            )
    return games


def _play_on_from_redeals(rules: OwnRules) -> None:
    """A move that has looked at a hidden card, and then asks, may find it gone when a player imagines other deals."""
    stepper, chance = Stepper(rules), np.random.default_rng(0)
    if not any(key.startswith(QUESTION) for key in stepper.state.cells.shapes) or not stepper.views.has_secrets:
        return
    snapshot = stepper.deal(0)
    for _ in range(_REDEALS):
        if not stepper.control.is_paused:
            snapshot = stepper.deal(int(chance.integers(1 << 30)))
            continue
        option = int(chance.integers(stepper.view.option_count))
        try:
            stepper.go_on(snapshot, -1 - int(chance.integers(1 << 50)), option)
        except GameError as slip:
            stepper.go_on(snapshot, option)  # If this fails too, the redeal is not to blame.
            raise GameError(
                f"{slip}\nThis move looks at a hidden card and then asks, and players imagine other deals as they "
                "answer. Before asking, show the card to that seat, or move it to a pile that the seat sees."
            ) from None
        snapshot = stepper.go_on(snapshot, option)


def _rehearse(rules: OwnRules) -> Rehearsal:
    quick = ("random", "greedy", *rules.declared.strategies)
    strategies, cards = {name: each for name, each in built_in(rules).items() if name in quick}, list(rules.cards)
    times, moved, chosen, games, unfinished = Counter[int](), set[int](), set[str](), 0, 0
    for name in dict.fromkeys(["random", *strategies]):
        log, events = OwnEvents(Simulator(Match(rules, [strategies[name]], 0))), 0
        log.state.seen.is_checking = True
        for chunk in log.logged(
            range(_GAMES if name == "random" else _GAMES // 10), (Event.MOVED, Event.ANSWERED, Event.CARD)
        ):
            is_card = chunk.events["event"] == Event.CARD
            times.update(dict(zip(*np.unique(chunk.events["numbers"][~is_card, 0], return_counts=True), strict=True)))
            moved.update(np.unique(chunk.events["numbers"][is_card, 0]))
            chosen.update(log.cards_chosen(chunk))
            games += len(chunk.games)
            unfinished += int((~outcomes_of(chunk.columns, rules.players).finished).sum())
            if (events := events + len(chunk.events)) > _MOST_EVENTS // (1 if name == "random" else 10):
                break
    layout = log.state.built.layout
    keys = dict.fromkeys([*(move.name for move in layout.moves), *layout.shapes])
    moves = {words_of(key): int(times[word_code(key)]) for key in keys}
    if unfinished == games:
        usual = [name for name, count in moves.items() if count * 20 > sum(moves.values())]
        raise GameError(
            f"None of {games:,} games of {rules.game} had ended after {rules.house.max_turns:,} turns. The moves that "
            f"repeat: {listed(usual)}. See that a move calls win(), tie() or finish(), or raise max_turns."
        )
    worked = _run_examples(rules)
    plain = [
        _compare_uncompiled(match := Match(rules, [strategies[name]], 0), Simulator(match))
        for name in strategies
        if name != "greedy"
    ]
    _play_on_from_redeals(rules)
    for check, fault in faults_of(rules, games=2, samples=4).items():
        raise GameError(f"{rules.game} fails the conformance test of {check}. {fault}")
    there = [(kind, name) for kind, name in enumerate(cards) if rules.cards[name].count]
    unused = [name for kind, name in there if kind not in moved and name not in chosen]
    return Rehearsal(
        games=games,
        unfinished=unfinished,
        played_by=list(dict.fromkeys(["random", *strategies])),
        uncompiled_games=sum(plain),
        examples=worked,
        always=[function.__name__ for function in layout.always],
        moves=moves,
        unused_moves=[name for name, count in moves.items() if not count],
        unused_cards=unused,
        unchosen_cards=[name for _, name in there if chosen and name not in chosen and name not in unused],
    )


def rehearse(rules: OwnRules) -> Rehearsal:
    """It raises the first slip that it meets. What the game prints is dropped, and its breakpoints are passed over."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *given, **named: None
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return _rehearse(rules.one_race)
    finally:
        sys.breakpointhook = hook
