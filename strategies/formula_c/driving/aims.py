"""Choose the part of the guide that a cart drives by, and read it.

All values are expected turns still needed after this one, so lower is better.
"""

from sim.engine.referee import NOBODY, referee_of
from sim.engine.streams import scramble
from sim.games.formula_c.planner.guide import BARRED, LAYERS, STAGE_OF_PITS, TOP_STAGE, advice_row, with_laps
from sim.games.formula_c.state import DOUBLE_STEERS, SINGLE_STEERS, Aim, Cart, Level, Race
from sim.jit.bits import either, prefetch
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, clear, record_at
from sim.learning.network import Network
from strategies.formula_c.driving.pace import lap_turns_with, lap_turns_without_pits

_LEAST_STOP = 1.5  # turns that even a well-placed pit stop costs
_STUCK_AFTER = 6  # moves without progress
_SWERVE = 3  # steps by which a cart may seem behind and yet be in the way


@kernel
def level_of(race: Race, cart: Cart) -> Level:
    dvs = min(max(race.rules.base_dv + cart.mods.dv, 1), len(race.guide.level_for) - 1)
    return race.guide.levels[race.guide.level_for[dvs]]


@kernel
def cell_of(race: Race, stage: int, pose: int) -> int:
    return race.guide.layer_at[stage] + race.track.poses[pose].slot


@kernel
def racing_stage(race: Race, cart: Cart) -> int:
    return min(max(race.rules.laps - cart.crossings, 1), TOP_STAGE)  # A house rule may let it drive on past the finish.


@subroutine
def wants_pit_stop(race: Race, cart: Cart) -> bool:
    """Whether a stop on this lap is mandatory, or saves more turns than it costs."""
    if cart.mods.mandatory > 0 or not race.track.has_pits:
        return cart.mods.mandatory > 0
    level, behind = level_of(race, cart), min(cart.laps - cart.crossings, 1)
    with_stop = race.guide.turns[level.first_turns + cell_of(race, BARRED + behind, cart.pose)]
    cost = with_stop - race.guide.turns[level.first_turns + cell_of(race, STAGE_OF_PITS + behind, cart.pose)]
    saved_a_lap = lap_turns_with(race, cart, NOBODY, NOBODY) - lap_turns_without_pits(race, cart)
    laps_after = race.rules.laps - 1 - cart.laps + race.track.poses[cart.pose].pit_to_cross / race.track.lap_length
    next_lap_instead = saved_a_lap * (laps_after - 1) - _LEAST_STOP
    return saved_a_lap * laps_after - cost > max(next_lap_instead, 0.0)


@kernel
def _is_traffic_ahead(race: Race, cart: Cart, range_in_squares: int) -> bool:
    own, lap, near = race.track.poses[cart.pose].to_cross, race.track.lap_length, False
    for seat in range(race.players):
        ahead = own - race.track.poses[race.carts[seat].pose].to_cross + _SWERVE
        near |= (seat != race.me) & (either(ahead < 0, ahead + lap, ahead) <= range_in_squares + 2 * _SWERVE)
    return near


@subroutine
def take_aim(race: Race) -> Aim:
    """Choose the part of the guide for the deciding seat's cart. `aim_roll` completes the choice."""
    aim, cart = race.aim, race.carts[race.me]
    level = level_of(race, cart)
    aim.stage = racing_stage(race, cart)
    if cart.pits.size + cart.mods.mandatory > 0 and wants_pit_stop(race, cart):
        aim.stage = BARRED + min(cart.laps - cart.crossings, 1)
    aim.depth, aim.lap_turns, aim.first_turns = level.depth, level.lap_turns, level.first_turns
    aim.first_value = level.first_value
    return aim


@kernel
def aim_roll(race: Race, aim: Aim, squares: int, twice: bool) -> None:
    aim.squares, aim.steers = squares, either(twice, DOUBLE_STEERS, SINGLE_STEERS)
    level = level_of(race, race.carts[race.me])
    aim.first_advice = advice_row(race.guide, level, twice, squares, 1) - LAYERS * race.guide.slots
    aim.last_advice = advice_row(race.guide, level, twice, squares, 0)


@kernel
def _fetch_advice(race: Race, aim: Aim, pose: int) -> None:
    """Each DV's advice is in another row, and to wait for each in turn is most of the cost of a move."""
    a_dv = (aim.squares + 1) * race.guide.slots // (4 * race.track.lap_length)  # Roughly: slots run round the lap.
    for dvs in range(race.dvs_left + 1):
        cell = advice_index(race, aim, aim.stage, pose, race.dvs_left - dvs) - dvs * a_dv
        for nearby in (cell - 16, cell + 16):
            prefetch(address_of(race.guide.best_steers) + 2 * nearby)
            prefetch(address_of(race.guide.outlook) + 2 * nearby)


@subroutine
def _is_jostling_spell(race: Race, cart: Cart) -> bool:
    """Half of them are, in a pattern that must differ between two carts that meet.

    A learned player often stands still to attack, and a pattern for each seat would favour some. Its pattern goes by
    how far it had come.
    """
    referee, spell = referee_of(race), cart.moves_stuck // 3
    network = referee.by_lineup[referee.player_in[race.me]].network
    if network != 0 and record_at(Network, network).draws_lots:
        return scramble(scramble(cart.best_steps) + spell) & 1 == 0
    return scramble(spell * 8 + race.me) & 1 == 0


@subroutine
def _aim_move(race: Race) -> None:
    aim, cart = take_aim(race), race.carts[race.me]
    aim_roll(race, aim, race.squares, cart.mods.steer_twice > 0)
    _fetch_advice(race, aim, cart.pose)
    # Carts that meet head on in a narrow place would wait for ever, so a stuck one steers at random by spells.
    stuck = cart.moves_stuck - _STUCK_AFTER - (aim.lap_turns if aim.stage >= BARRED else 0)
    aim.jostling = stuck > 0 and _is_jostling_spell(race, cart)
    in_traffic = aim.stage >= BARRED or _is_traffic_ahead(race, cart, (race.dvs_left + 1) * (race.squares + 1))
    aim.in_traffic, aim.known = in_traffic and not aim.jostling, True
    aim.is_charted = (race.dvs_left < aim.depth) & (race.squares <= race.guide.most_squares) & (not aim.jostling)
    clear(aim.line)


@kernel
def aim_of_move(race: Race) -> Aim:
    if not race.aim.known:
        _aim_move(race)
    return race.aim


@kernel
def turns_from(race: Race, aim: Aim, stage: int, pose: int) -> float:
    """The value of ending the move here."""
    return with_laps(race.guide.turns[aim.first_turns + cell_of(race, stage, pose)], stage, aim.lap_turns)


@kernel
def advice_index(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> int:
    row = aim.first_advice + min(dvs_left, aim.depth - 1) * LAYERS * race.guide.slots
    return either(dvs_left > 0, row, aim.last_advice) + cell_of(race, stage, pose)


@kernel
def turns_by_guide(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of being about to steer here, were the board empty."""
    outlook = race.guide.outlook[advice_index(race, aim, stage, pose, dvs_left)]
    return with_laps(race.guide.values[aim.first_value + outlook], stage, aim.lap_turns)
