"""Play the compiled engine from a set position, with a Python function taking the decisions."""

import ctypes

from sim.engine.progress import start_standings
from sim.house_rules.hooks.state import QUESTION
from sim.jit.bits import WATCHER, call_watcher
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies import strategy


def _ask_python(race, params):
    call_watcher(int(params.address), 0, 0, 0, 0)
    return int(params.memory[0])


class Puppet:
    answers = ()

    def __init__(self, rules):
        self.questions, self.answers = [], list(self.answers)
        self._callback = WATCHER(self._answer)
        address = ctypes.cast(self._callback, ctypes.c_void_p).value
        self.simulator = Simulator(Match(rules, [strategy(rules.game, picks=True, address=address)(_ask_python)], 0))
        self.state = self.simulator.new_state()
        self.race, self.views = self.state.seen, self.simulator.game.views_of(rules, self.state)
        self.race.winner = -1
        start_standings(self.state.standings, self.simulator.game.progress.route(rules))
        self.failure = None
        for player in self.state.referee.by_lineup:
            player.code[QUESTION] = player.code[0]

    def _answer(self, *_):
        try:
            index = self.answer(self.views.words)
        except Exception as failure:
            self.failure, index = self.failure or failure, 0
        self.state.referee.by_lineup[self.race.me].params.memory[0] = index

    def answer(self, words):
        """A house rule's question is answered by the first of `answers`, or else with its first option."""
        if self.race.decision != QUESTION:
            return self.decide(words.options())
        deeds = [words.deed(option) for option in words.options()]
        self.questions.append((self.race.me + 1, deeds))
        return deeds.index(self.answers.pop(0)) if self.answers else 0

    def play_turns(self, turns):
        self.race.rules.max_turns = self.race.turn + turns
        self.row = self.simulator.watch(0, self.state, self.hear, play_on=True)
        if self.failure:
            raise self.failure

    def decide(self, options):
        raise NotImplementedError

    def hear(self, event, a, b, c):
        pass
