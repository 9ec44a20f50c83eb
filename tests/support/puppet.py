"""Play the compiled engine from a set position, with a Python function taking the decisions."""

import ctypes

from sim.arena import Arena
from sim.job import Job
from sim.native.bits import WATCHER, call_watcher
from sim.referee import start_standings
from strategies import strategy


def _ask_python(race, params):
    call_watcher(int(params.address), 0, 0, 0, 0)
    return int(params.memory[0])


class Puppet:
    def __init__(self, rules):
        self._callback = WATCHER(self._answer)
        address = ctypes.cast(self._callback, ctypes.c_void_p).value
        self.arena = Arena(Job(rules, [strategy(rules.game, picks=True, address=address)(_ask_python)], 0))
        self.table = self.arena.new_table()
        self.race = self.table.race
        self.race.winner = -1
        start_standings(self.table.referee.standings, self.arena.game.route(rules))
        self.failure = None

    def _answer(self, *_):
        try:
            index = self.decide([self.arena.game.option_at(self.race, i) for i in range(self.race.option_count)])
        except Exception as failure:
            self.failure, index = self.failure or failure, 0
        self.table.referee.drivers[self.race.me].params.memory[0] = index

    def play_turns(self, turns):
        self.race.rules.max_turns = self.race.turn + turns
        self.row = self.arena.watch(0, self.table, self.hear, play_on=True)
        if self.failure:
            raise self.failure

    def decide(self, options):
        raise NotImplementedError

    def hear(self, event, a, b, c):
        pass
