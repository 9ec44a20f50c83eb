"""A shortlist only saves time: with it or without, a strategy plays the very same games."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import sim
import strategies
from sim.jit.rough import ERROR, rough_exp, rough_log
from sim.matches.match import Match
from sim.matches.simulator import Simulator

SETTINGS = {
    "fast111": [
        *({}, {"rules.players": 2}, {"rules.exact_finish": True, "rules.skid": "push"}, {"rules.trailer_bonus": 3}),
        *({"cards.move-6.spaces": 30}, {"house_rules.hand-of-three": True}, {"house_rules.part-moves": True}),
    ],
    "formula-c": [
        *({}, {"rules.players": 6, "rules.attack_behind": True}, {"cards.drift-tires.count": 12}),
        *({"cards.black-flag.count": 12, "cards.oil-slick.count": 9}, {"rules.die": 12, "rules.base_dv": 3}),
    ],
}


def differing_games(game, number, games, name="expert"):
    """Odd numbers get another board and any weights."""
    luck, player = random.Random(number), strategies.find(game, name)
    rules = sim.load_rules(game, SETTINGS[game][number // 2 % len(SETTINGS[game])], warn=False)
    if number % 2:
        board = Match(rules, [player], 0).setup.game.board.other_map(rules, luck)
        rules = sim.load_rules(rules, {"track.map": board, "rules.max_turns": 300}, warn=False)
        drawn = {
            name: luck.choice([p.low, p.default, luck.uniform(p.low, p.high)]) for name, p in player.parameters.items()
        }
        player = player.using(**drawn)
    quick, plain = (
        Simulator(Match(rules, [each], number)).play(0, games) for each in (player, replace(player, shortlist=None))
    )
    return np.flatnonzero(np.any([quick[name] != plain[name] for name in quick], axis=0)).tolist()


@pytest.mark.parametrize(
    ("game", "number"), [(game, n) for game, each in SETTINGS.items() for n in range(2 * len(each))]
)
@pytest.mark.one_in(3)
def test_expert_plays_the_same_games(game, number):
    assert differing_games(game, number, 2000 if game == "fast111" else 400) == []


@pytest.mark.parametrize("number", range(2 * len(SETTINGS["fast111"])))
@pytest.mark.one_in(3)
def test_casual_plays_the_same_games(number):
    assert differing_games("fast111", number, 2000, "casual") == []


def test_rough_powers_and_logarithms_are_as_near_as_they_say():
    for power in np.linspace(-200, 200, 20_011):
        assert abs(rough_exp(power) / math.exp(power) - 1) < ERROR
        assert abs(rough_log(math.exp(power)) - power) < ERROR
