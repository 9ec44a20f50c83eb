import copy
import pickle
import random
from collections import defaultdict

import pytest
from pettingzoo.test import api_test, seed_test

import sim
from sim.games.registry import GAME_KEYS
from tests.support.generated import generated_rules

# It advises against an observation with a mask in any environment but its own.
pytestmark = pytest.mark.filterwarnings("ignore:Observation")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_pettingzoos_own_tests(game):
    api_test(sim.pettingzoo_env(game), num_cycles=300)
    api_test(sim.pettingzoo_env(sim.load_rules(game, {"rules.max_turns": 6})), num_cycles=300)
    seed_test(lambda: sim.pettingzoo_env(game), num_cycles=200)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", GAME_KEYS)
def test_each_option_has_a_number_of_its_own_which_always_means_the_same(game, seed):
    rules = sim.load_rules(generated_rules(game, seed), {"rules.max_turns": 40}, warn=False)
    env, rng, meanings = sim.pettingzoo_env(rules), random.Random(seed), defaultdict(set)
    env.reset(seed)
    position = sim.new_game(rules, seed)
    while not position.is_over:
        seen = env.observe(f"player_{position.seat}")
        assert env.observation_space(env.agent_selection).contains(seen)
        assert seen["action_mask"].sum() == len(position.options)
        for action, option in zip(env.actions, position.options, strict=True):
            data = option.data
            aimed = data.get("car", data.get("target"))
            aimed = None if aimed is None else (aimed - position.seat) % rules.players
            meanings[action].add((aimed, *(data.get(key) for key in ("row", "lane", "card", "powerup"))))
        index = rng.randrange(len(position.options))
        env.step(env.actions[index])
        position = position.play(index)
    assert all(len(each) == 1 for each in meanings.values())
    assert list(env.rewards.values()) == [seat == position.winner for seat in range(rules.players)]
    assert set(env.truncations.values()) == {position.winner is None}


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_copy_plays_on_alike_and_apart(game, copied):
    def seen_in_playing_on(env):
        seen = []
        for _ in range(10):
            env.step(env.actions[-1])
            seen.append(list(env.last()[0]["observation"]))
        env.reset()
        return [*seen, list(env.last()[0]["observation"])]

    env = copied(sim.pettingzoo_env(game))
    env.reset(1)
    env.step(env.actions[0])
    assert seen_in_playing_on(copied(env)) == seen_in_playing_on(env)


def test_for_a_human_each_position_is_printed(capsys):
    human, ansi = (sim.pettingzoo_env("fast111", mode) for mode in ("human", "ansi"))
    for act in (lambda env: env.reset(1), lambda env: env.step(env.actions[0]), lambda env: env.render()):
        assert act(human) is None
        act(ansi)
        assert capsys.readouterr().out == ansi.render() + "\n"


def test_a_masked_action_is_refused():
    env = sim.pettingzoo_env("fast111")
    env.reset(1)
    with pytest.raises(sim.InputError, match="not on offer"):
        env.step(0)
