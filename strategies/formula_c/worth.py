"""What cards are worth, in turns saved."""

from sim.engine.referee import NOBODY
from sim.games.formula_c.state import NO_CAP, Aim, Kind, Race, Window
from sim.games.formula_c.turns import dvs_of, squares_of
from sim.jit.bits import lowest_bit
from sim.jit.kernels import kernel, subroutine
from strategies.formula_c.driving.aims import aim_roll, take_aim, turns_by_guide
from strategies.formula_c.driving.pace import lap_turns_with, laps_left
from strategies.formula_c.driving.routes import drive_from

FRESH_CARD = 0.3  # what a card from the pile is taken to be worth
_FIGHTING = 0.01  # a point of attack or defence, which settles the choice between POWERUPs of equal speed


@kernel
def powerup_gain(race: Race, card: int, replaced: int) -> float:
    """The turns that placing a POWERUP saves over the rest of the race; `replaced` may be -1."""
    cart, cards = race.carts[race.me], race.rules.cards
    faster = lap_turns_with(race, cart, NOBODY, NOBODY) - lap_turns_with(race, cart, card, replaced)
    fighting = cards[card].mods.attack + cards[card].mods.defense / 2
    if replaced != NOBODY:
        fighting -= cards[replaced].mods.attack + cards[replaced].mods.defense / 2
    told = cards[card].worth - (cards[replaced].worth if replaced != NOBODY else 0.0)
    return faster * laps_left(race, race.me) + _FIGHTING * fighting + told


@kernel
def _powerup_worth(race: Race, card: int) -> float:
    cart = race.carts[race.me]
    if cart.powerups.size < cart.powerup_limit:
        return powerup_gain(race, card, NOBODY)
    best, kinds = 0.0, cart.powerups.kinds & ~(1 << card)
    if race.rules.limits_grow and cart.laps + 1 < race.rules.laps:  # The next lap brings another slot.
        best = powerup_gain(race, card, NOBODY) * (race.rules.laps - 1 - cart.laps) / laps_left(race, race.me)
    while kinds:
        best = max(best, powerup_gain(race, card, lowest_bit(kinds)))
        kinds &= kinds - 1
    return best


@kernel
def usual_boost(race: Race, card: int) -> float:
    """The share of a turn that a ONE SHOT's modifiers add on an average roll."""
    cart = race.carts[race.me]
    return lap_turns_with(race, cart, NOBODY, NOBODY) / lap_turns_with(race, cart, card, NOBODY) - 1


@subroutine
def card_worth(race: Race, card: int) -> float:
    """What keeping a card in the hand is worth."""
    held = race.rules.cards[card]
    if held.kind == Kind.POWERUP:
        return _powerup_worth(race, card)
    if held.kind != Kind.ONE_SHOT or held.cancel:
        return 2 * FRESH_CARD * (race.players > 1)
    fights = race.rules.attacks and race.players > 1
    return usual_boost(race, card) + held.extra_turn + 0.35 * held.reroll + 0.1 * held.mods.attack * fights + held.worth


@kernel
def _turns_after_roll(race: Race, aim: Aim, roll: int, card: int) -> float:
    cart, mods, times = race.carts[race.me], race.rules.cards[max(card, 0)].mods, int(card != NOBODY)
    cap = race.rules.cards[card].max_roll if times else NO_CAP
    dvs, squares = (dvs_of(race, cart, times * mods.dv), min(squares_of(race, cart, roll + times * mods.roll), cap))
    steers_first = cart.mods.steer_first + times * mods.steer_first > 0
    if race.window == Window.BETWEEN_DVS:
        dvs, steers_first = max(race.dvs_left + times * mods.dv, 0), True
    aim_roll(race, aim, squares, cart.mods.steer_twice + times * mods.steer_twice > 0)
    stage, pose = aim.stage, cart.pose
    if not steers_first:
        stage, pose, _ = drive_from(race, stage, pose, squares)
        dvs -= 1
    return turns_by_guide(race, aim, stage, pose, dvs)


@kernel
def boost_now(race: Race, card: int) -> float:
    """The turns that a ONE SHOT played after this roll is expected to save."""
    aim = take_aim(race)
    if race.rules.cards[card].reroll:
        total = 0.0
        for face in range(1, race.rules.die + 1):
            total += _turns_after_roll(race, aim, face, card)
        after = total / race.rules.die
    else:
        after = _turns_after_roll(race, aim, race.roll, card)
    return _turns_after_roll(race, aim, race.roll, NOBODY) - after + race.rules.cards[card].extra_turn
