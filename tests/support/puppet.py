"""Play the compiled engine from a set position, with a Python function taking the decisions."""

import ctypes

from sim.engine.standings import start_standings
from sim.jit.bits import WATCHER, call_watcher
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies import strategy


def _ask_python(race, params):
    call_watcher(int(params.address), 0, 0, 0, 0)
    return int(params.memory[0])


class Puppet:
    def __init__(self, rules):
        self._callback = WATCHER(self._answer)
        address = ctypes.cast(self._callback, ctypes.c_void_p).value
        self.simulator = Simulator(Match(rules, [strategy(rules.game, picks=True, address=address)(_ask_python)], 0))
        self.state = self.simulator.new_state()
        self.race = self.state.race
        self.race.winner = -1
        start_standings(self.state.referee.standings, self.simulator.game.route(rules))
        self.failure = None

    def _answer(self, *_):
        try:
            index = self.decide([self.simulator.game.option_at(self.race, i) for i in range(self.race.option_count)])
        except Exception as failure:
            self.failure, index = self.failure or failure, 0
        self.state.referee.by_lineup[self.race.me].params.memory[0] = index

    def play_turns(self, turns):
        self.race.rules.max_turns = self.race.turn + turns
        self.row = self.simulator.watch(0, self.state, self.hear, play_on=True)
        if self.failure:
            raise self.failure

    def decide(self, options):
        raise NotImplementedError

    def hear(self, event, a, b, c):
        pass
