"""The conformance check passes every sound game, and finds each kind of fault when it is planted in the toy."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.engine.loop import engine
from sim.engine.outcome import SeatResult
from sim.engine.referee import DEALT, TURN_BEGINS, ask, end_game, tell
from sim.engine.streams import below
from sim.engine.views import Views
from sim.games import registry
from sim.jit.kernels import kernel
from sim.positions.conformance import faults_of
from tests.support.generated import generated_rules
from tests.support.slow import seeds
from tests.support.toy import ROLL, STOP, TOY, Decision, State, ToyWords, deal, play_game, redeal, settle

OPENING = {"rules.head_start.1": 2, "rules.extra_cards.1": 2, "rules.extra_cards.2": 1}


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("fast111", {}),
        ("fast111", {"house_rules.hand-of-three": True}),
        ("formula-c", {"rules.laps": 1}),
        ("formula-c", {"rules.laps": 1, "house_rules.banana": True}),
        ("toy", {}),
        ("toy", {"rules.players": 5, "rules.shared_wins": True}),
        ("toy", {"rules.players": 1}),
        ("toy", {"rules.max_turns": 1}),
    ],
)
@pytest.mark.one_in(6)
def test_a_sound_game_has_no_faults(game, settings):
    assert faults_of(sim.load_rules(game, settings), games=20 if game == "toy" else 2) == {}


@pytest.mark.parametrize("seed", seeds(8, quick=4))
@pytest.mark.parametrize("game", registry.GAME_KEYS)
@pytest.mark.slow
def test_nor_has_it_under_strange_rules(game, seed):
    rules = sim.load_rules(generated_rules(game, seed), OPENING if seed % 2 else {}, warn=False)
    assert faults_of(rules, games=1, samples=30) == {}


def playing(fault):
    """The toy's own game, but for one slip."""
    endless, peeks, peeks_in_options, counts_locally, unsettled, misplaced, misnamed = (
        fault == name for name in "endless peeks peeks_in_options counts_locally unsettled misplaced misnamed".split()
    )
    stops = int(not endless)

    @kernel
    def play(state):
        view, outcome, turns_played = state.seen, state.referee.outcome, 0
        while view.turn < view.players:
            view.me = view.turn
            tell(state.referee, TURN_BEGINS, 0, 0, 0)
            next_die = state.secret[(view.me + 1) % view.players]
            view.turn, view.my_die = view.turn + 1, next_die if peeks else state.secret[view.me]
            turns_played += 1
            view.rolled[view.me] += turns_played if counts_locally else 0
            while view.rolled[view.me] < view.goal:
                is_swapped = peeks_in_options and next_die > 3
                view.options[0], view.options[1] = (ROLL, STOP) if is_swapped else (STOP, ROLL)
                if ask(state.referee, view, Decision.ROLL_OR_STOP, 2) == STOP and stops:
                    break
                view.rolled[view.me] += (1 + below(state.dice, 6)) * stops
        settle(state)
        if unsettled:
            outcome.result[1] = SeatResult.UNFINISHED
        if misplaced:
            outcome.place[0], outcome.place[1] = outcome.place[1], outcome.place[0]
        if misnamed:
            outcome.winner = 1
        end_game(state.referee, view.turn)

    return {"engine": engine(State, deal, play)}


@kernel
def deal_without_clearing(state, luck):
    redeal(state, -1, luck)
    state.seen.me = state.seen.turn = state.seen.my_die = 0
    tell(state.referee, DEALT, 0, 0, 0)


class ViewsOfEveryDie(Views):
    def own_keys(self, seat, decision):
        return super().own_keys(seat, decision) | {"dice": self.state.secret[:]}


class WordsThatAreAlike(ToyWords):
    def deed(self, option):
        return "acts"


class WordsThatFail(ToyWords):
    def deed(self, option):
        return ["stops"][option]


@pytest.mark.parametrize(
    ("changes", "check", "words"),
    [
        (playing("endless"), "play", "The game does not end: it is still going in turn 1."),
        ({"words": WordsThatFail}, "play", "IndexError"),
        (playing("unsettled"), "outcome", "not every seat has a result"),
        (playing("misplaced"), "outcome", "do not fit the results"),
        (playing("misnamed"), "outcome", "The winner is seat 1, and the seats that won are"),
        ({"engine": engine(State, deal_without_clearing, play_game)}, "seeds", "when it is played after another"),
        (playing("counts_locally"), "seeds", "give another game"),
        ({"views": ViewsOfEveryDie}, "views", "a redeal changes: dice was"),
        (playing("peeks"), "views", "a redeal changes: my_die was"),
        (playing("peeks_in_options"), "views", "a redeal changes: options was"),
        ({"words": WordsThatAreAlike}, "positions", "does not load as it was saved|cannot go on"),
    ],
)
@pytest.mark.one_in(9)
def test_a_planted_fault_is_found_by_its_own_check_alone(changes, check, words, request, monkeypatch):
    key = f"faulty-{request.node.callspec.indices['check']}"
    Path("game.toml").write_text(f'game = "{key}"\nname = "Faulty"\n')
    game = replace(TOY, key=key, built_in=Path("game.toml").resolve(), **changes)
    monkeypatch.setitem(registry._games, key, game)
    faults = faults_of(sim.load_rules(key), games=10)
    assert list(faults) == [check] and re.search(words, faults[check]), faults
