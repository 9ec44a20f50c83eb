"""Whatever house rules do, a game stays sound, and rules that do what a key does give the key's games."""

import random
from collections import Counter

import pytest

import reports
import sim
from sim.engine.referee import GAME_ENDED, TURN_BEGINS
from sim.games.registry import game_named
from sim.house_rules.catalogue import shipped
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.house_rules import together, written
from tests.support.positions import random_game, texts
from tests.support.slow import seeds

GAMES = ["fast111", "formula-c"]


def rows(rules, players, games=300):
    columns = Simulator(Match(sim.load_rules(rules), find_all(sim.load_rules(rules).game, players), 5)).play(0, games)
    return {name: list(values) for name, values in columns.items()}


@pytest.mark.parametrize("players", ["random", "greedy", ["expert", "casual"]])
def test_trailer_bonus_as_code_gives_the_rows_of_the_key(players):
    body = "if race.effect == Effect.AHEAD and now.car == last(race):\n    change_to(race, now.number + params.steps)"
    as_code = rows(written("fast111", "on=When.STEPS, steps=2", body), players)
    assert as_code == rows(sim.load_rules("fast111", {"rules.trailer_bonus": 2}), players) != rows("fast111", players)


@pytest.mark.parametrize(
    ("players", "on", "body"),
    [
        ("random", "When.ATTACK_ROLLED", "if now.number == 0:\n    change_to(race, 1)"),
        *(
            (each, "When.SET_UP", "for car in range(race.players):\n    bonus(race, car, Bonus.ATTACK, 1)")
            for each in ("greedy", "expert")
        ),
    ],
)
def test_attacker_wins_ties_as_code_gives_the_rows_of_the_key(players, on, body):
    short = {"rules.max_turns": 200}
    by_key = rows(sim.load_rules("formula-c", {"rules.attacker_wins_ties": True, **short}, warn=False), players)
    assert rows(written("formula-c", f"on={on}", body, **short), players) == by_key
    assert by_key != rows(sim.load_rules("formula-c", short), players)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("players", ["random", ["greedy", "expert", "casual"]])
def test_a_rule_that_is_always_called_and_only_rolls_its_own_die_changes_no_row(game, players):
    moments = ", ".join(f"When.{when.name}" for when in game_named(game).house_rules.moment_fields)
    body = "if now.when not in (When.OPTION, When.TARGET, When.STEPS):\n    roll(race, 6)"
    opening = {"rules.max_turns": 150, "rules.head_start": {"2": 2}, "rules.extra_cards": {"3": 1}}
    with_rule = written(game, f"on=[{moments}]", body, **opening)
    assert rows(with_rule, players) == rows(sim.load_rules(game, opening), players)


def check_fast111(rules, state, kept):
    race = state.seen
    pile = Counter(state.pile[: race.cards_left])
    assert Counter(state.pile[race.cards_left : race.rules.deck_size - race.cards_kept]) == +Counter(
        dict(enumerate(race.discards))
    )
    assert [pile[kind] + race.discards[kind] + kept[name] for kind, name in enumerate(rules.cards)] == [
        card.count for card in rules.cards.values()
    ]
    on_track = {race.space[car]: car + 1 for car in range(race.players) if not race.off_cars >> car & 1}
    assert len(on_track) == race.players - race.off_cars.bit_count() and race.out_cars & ~race.off_cars == 0
    assert {space: car for space, car in enumerate(bytes(race.occupant)[: 8 * race.track.rows]) if car} == on_track


def check_formula_c(rules, state, kept):
    race, carts = state.seen, state.seen.carts[: state.seen.players]
    piles = [
        race.discards,
        *state.hands[: race.players],
        *(cart.powerups for cart in carts),
        *(cart.pits for cart in carts),
    ]
    pile = Counter(state.pile[: race.cards_left])
    assert [
        pile[kind] + kept[name] + sum(each.count[kind] for each in piles) for kind, name in enumerate(rules.cards)
    ] == [card.count for card in rules.cards.values()]
    racing = [(cart.pose >> 2, seat + 1) for seat, cart in enumerate(carts) if not race.out_cars >> seat & 1]
    assert [(square, seat) for square, seat in enumerate(bytes(race.cart_on)[:500]) if seat and square] == sorted(
        racing
    )
    assert sum(line.bit_count() for line in race.carts_in) == 4 * len(racing)
    assert all(
        cart.crossings <= cart.laps and cart.hand_size == state.hands[seat].size for seat, cart in enumerate(carts)
    )


def play_checked(rules, players, seed, games=3):
    simulator = Simulator(Match(rules, find_all(rules.game, players), seed))
    state = simulator.new_state()
    narrator = simulator.game.narrator_of(rules, state, simulator.setup.names)
    check = {"fast111": check_fast111, "formula-c": check_formula_c}[rules.game]

    def watch(event, *numbers):
        narrator.hear(event, *numbers)
        if event in (TURN_BEGINS, GAME_ENDED):
            check(rules, state, Counter(narrator.views.keeping.all_cards()))
            narrator.views.shown.check_hands()

    for game in range(games):
        row = simulator.watch(game, state, watch)
        assert row["winner"] or row.get("result_1") or row["turns"] == rules.house.max_turns
        assert row["turns"] <= rules.house.max_turns
    simulator.play(0, 200)


def combination(game, seed):
    rng = random.Random(seed)
    names = rng.sample(list(shipped(game)), rng.randint(2, len(shipped(game))))
    return together(game, names, **{"rules.players": rng.randint(2, 4), "rules.max_turns": 90}), rng


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(16, quick=8))
@pytest.mark.one_in(9)
def test_shipped_rules_in_any_number_and_order_keep_the_game_sound(game, seed):
    rules, rng = combination(game, seed)
    play_checked(rules, rng.sample(["random", "greedy", "casual", "expert"], 2), seed)


_CHAOS = """
if now.by_rule or now.when in (When.OPTION, When.TARGET, When.STEPS):
    if now.number > 1 and (race.turn + now.number) % 5 == 0 and now.when == When.OPTION:
        cancel(race)
    return
if roll(race, params.rarity) > 1:
    return
car, other, action = roll(race, race.players) - 1, roll(race, race.players) - 1, roll(race, 20)
places = (PILE, DISCARDS, TABLE, hand_of(car), hand_of(other), in_play(other))
ahead = space_ahead(race, space_of(race, other), roll(race, 2) - 1)
if action == 1:
    move(race, car, roll(race, 12) - 4)
elif action == 2:
    swap(race, car, other)
elif action == 3 and ahead != NOBODY and ahead < 999 and car_on(race, ahead) == NOBODY:
    put_on(race, car, ahead)
elif action == 4 and roll(race, 6) == 1 and car != other and not is_out(race, other):
    take_out(race, car)
elif action == 5:
    draw(race, places[roll(race, 5) - 1])
elif action in (6, 7):
    source = places[roll(race, 6) - 1]
    move_card(race, random_card(race, source), source, places[roll(race, 5) - 1])
elif action == 8 and agrees(race, other, "wants a turn", roll(race, 3) - 2):
    extra_turn(race, other)
elif action == 9:
    lose_turns(race, car, 1)
elif action == 10:
    set_order(race, car, roll(race, 5))
elif action == 11:
    stop(race)
elif action == 12:
    set_count(race, "mark", space_of(race, car), roll(race, 2) - 1)
    set_count(race, "tally", car, count(race, "tally", car) + 1)
elif action == 13 and now._may_cancel:
    cancel(race)
elif action == 14 and now._may_change:
    change_to(race, roll(race, 12) - 3)
elif action == 15 and roll(race, 20) == 1 and not (params.has_rival and now.when == When.ROUND_ENDS):
    declare_winner(race, car)
elif action == 17 and roll(race, 6) == 1:
    give_place(race, car)
elif action == 18 and roll(race, 20) == 1:
    if place_of(race, car) > 2 and not are_partners(race, car, other):
        declare_draw(race, other)
    share_win(race, car) if roll(race, 2) == 1 else declare_draw(race, car)
elif action == 19:
    show_card(race, random_card(race, hand_of(car)), car, other)
    if roll(race, 3) == 1:
        show_hand(race, other, car if roll(race, 2) == 1 else TABLE)
    if roll(race, 8) == 1:
        open_hand(race, car, other)
elif action == 20:
    for card in every_card(race):
        if cards_in(race, hand_of(car), card):
            offer(race, card, copies_of(race, card) + kind_of(race, card))
    move_card(race, choose_secretly(race, car, "gives {card}"), hand_of(car), hand_of(other))
"""
_OWN_CHAOS = {
    "fast111": "elif action == 16:\n    skid(race, car, 2)\n    send_off(race, other)",
    "formula-c": "elif action == 16:\n    turn(race, car, 1)\n    pit_stop(race, other)\n"
    "    bonus(race, car, Bonus.DV, roll(race, 3) - 2)\n"
    "    if not has_to_visit(race, car):\n        must_visit(race, car, 'pits', roll(race, race.rules.laps))",
}


def chaos(game, rarity, *others):
    """A rule that uses every verb on any car at every moment."""
    moments = ", ".join(f"When.{when.name}" for when in sorted(game_named(game).house_rules.moment_fields))
    declared = f'on=[{moments}], symbols={{"M": "mark"}}, counters=["tally"], worth={{"mark": -1}}, rarity=1'
    declared += ", has_rival=False"
    settings = {"house_rules.mine.rarity": rarity, "rules.max_turns": 60} | {
        f"house_rules.{name}": True for name in others
    }
    settings["house_rules.mine.has_rival"] = "finish-the-round" in others  # Two winners at one moment are refused.
    return written(game, declared, _CHAOS + _OWN_CHAOS[game], **settings)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.one_in(3)
def test_every_verb_at_every_moment_keeps_the_game_sound(game, seed):
    others = random.Random(seed).sample(sorted(set(shipped(game)) - {"hand-of-three"}), seed)
    play_checked(chaos(game, 1 + seed % 4, *others), ["random", "greedy", "casual", "expert"], seed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(6, quick=4))
@pytest.mark.one_in(3)
def test_a_position_under_house_rules_is_saved_and_loaded_whole(game, seed):
    rules = chaos(game, 6) if seed < 2 else combination(game, seed)[0]
    positions = random_game(rules, seed)[:-1]
    for number, position in enumerate(positions[:4] + positions[4 :: max(len(positions) // 12, 1)]):
        loaded = sim.load_position(position.save(f"{number}.toml"))
        assert (loaded.seat, texts(loaded), loaded.view()) == (position.seat, texts(position), position.view())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(4))
def test_stopping_at_every_decision_gives_the_unbroken_game(game, seed):
    rules = chaos(game, 4) if seed < 2 else combination(game, seed)[0]
    run = sim.simulate(rules, "greedy", games=1, seed=seed)
    position = sim.new_game(rules, seed)
    for step in reports.replay(run, 0).steps:
        for asked in step.decisions:
            position = position.play(asked["chosen"])
    row = run.games.iloc[0]
    assert position.is_over and position.turn == row["turns"]
    assert position.winner == (row["winner"] - 1 if row["winner"] else None)
