"""A learned player of Formula C Minus that also steers, brakes and chooses when to head for the pits.

It sees all that the one in learner.py sees. Its own rows come first, so it can go on from such a player's weights.
Saved players rest on the order and sizes of these features; see sim/learning/weights.py.
"""

import math

from sim.engine.players import Params, part_of, player_with
from sim.engine.referee import NOBODY
from sim.engine.streams import scramble
from sim.games.formula_c.moves import cart_in_reach
from sim.games.formula_c.planner.guide import BARRED
from sim.games.formula_c.state import PASS, Aim, Decision, Race, unpack
from sim.games.formula_c.visits import is_due_in_pits
from sim.games.racing.partners import is_teammate
from sim.house_rules.hooks.moments import has_rule_at
from sim.house_rules.hooks.state import When
from sim.jit.bits import call_strategy
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import DOUBLE, FLAG, INT, Array, address_of, clear, copy, field, record, record_at
from sim.learning.network import MOST_OPTIONS, Network, between, end_group, one_hot, seat_after
from sim.learning.policy import choice_of_base, decider_from
from strategies.formula_c import learner
from strategies.formula_c.driving.aims import aim_of_move, racing_stage, turns_from
from strategies.formula_c.helpers import chance_on_opponent, hit_chance
from strategies.formula_c.lines import PRIZE, Line, Lines, find_lines, is_cart_in_range, value_of
from strategies.game_players import EARLIER, START, Learner

# What the actor is asked: anything outside a move, whether to attack, which way to go, and whether to make a stop.
_CARDS, _ATTACK, _WAY, _PITS = range(4)
_MOST_WAYS, _OPTION_ROWS = 4, 120
_CLOSE, _WORTH_ASKING = 0.02, 1.5  # turns
_LAST_DVS = 2  # Before these there is still time to change lanes, and `expert`'s steer will do.
_STOPS_BY_LOT = 0.5
# After so many moves without progress, `expert` drives. A cart that cannot win would as soon attack on the spot for
# ever, and in training such games swamp the others.
_PATIENCE = 40


@record
class _Notes:
    standings: learner.Standings = field(learner.Standings)  # first, where learner.py looks for them
    lines: Lines = field(Lines)
    asked: int = field(INT)
    base: int = field(INT)  # the choice that the actor starts from
    ways: Array = field(INT, _MOST_WAYS)  # the options that it is asked about
    way_count: int = field(INT)
    is_moving: bool = field(FLAG)  # whether the next three are known
    quickest: float = field(DOUBLE)  # of all lines
    best: float = field(DOUBLE)
    attacking: int = field(INT)  # the option with the best attack to come
    option_row: int = field(INT)


@kernel
def _notes_in(net: Network) -> _Notes:
    return record_at(_Notes, address_of(net.spare))


@kernel
def _turns_here(race: Race) -> float:
    return turns_from(race, race.aim, race.aim.stage, race.carts[race.me].pose)


@kernel
def _edge_on_me(race: Race, seat: int) -> int:
    """From 1 to 7."""
    return min(max(race.carts[seat].mods.attack - race.carts[race.me].mods.defense + 4, 1), 7)


@kernel
def _exposure(race: Race, index: int) -> int:
    """After a move's last steer: the best edge that a cart beside it has, or 0."""
    worst = 0
    if race.decision == Decision.STEER and race.dvs_left == 0:
        for quarter_turns in range(4):
            seat = cart_in_reach(race, race.options[index], quarter_turns)
            if seat != NOBODY and not is_teammate(race, seat):
                worst = max(worst, _edge_on_me(race, seat))
    return worst


@kernel
def _describe_attack(net: Network, notes: _Notes, line: Line, is_known: bool) -> None:
    has_one = is_known and line.chance > 0
    one_hot(net, int(12 * line.chance) + 1 if has_one else 0, 14)
    between(net, max(line.at_attack - notes.quickest, 0.0) if has_one else -0.4, -0.4, 2, 24)


@kernel
def _describe_position(race: Race, net: Network, params: Params) -> None:
    notes, own = _notes_in(net), race.track.poses[race.carts[race.me].pose]
    to_come = min(_turns_here(race) - notes.quickest, 2.0) if notes.is_moving else 0.0
    turns, lap = learner.turns_left(race, race.me) - to_come, race.track.lap_length
    for later in range(1, race.players):
        seat = seat_after(race, later)
        ahead = own.to_cross - race.track.poses[race.carts[seat].pose].to_cross
        between(net, learner.turns_left(race, seat) - turns, -4, 4, 24)
        between(net, (ahead + lap * (ahead < 0)) / lap, 0, 1, 24)
        one_hot(net, int(12 * hit_chance(race, seat, 0)), 13)
        one_hot(net, _edge_on_me(race, seat), 8)
    between(net, turns, 0, 6, 24)
    between(net, to_come, 0, 2, 16)
    one_hot(net, notes.asked, 4)
    _describe_attack(net, notes, notes.lines.of[notes.attacking * notes.is_moving], notes.is_moving)
    notes.option_row = net.next_row
    end_group(net, _OPTION_ROWS)
    # A stop pays a turn after it is chosen, and the critic must see it coming.
    may_stop, is_bound = race.carts[race.me].pits.size > 0, notes.is_moving and race.aim.stage >= BARRED
    one_hot(net, may_stop * (1 + is_bound + 2 * own.is_pit), 8)
    learner.describe_position(race, net, params)


@kernel
def _describe_option(race: Race, net: Network, params: Params, index: int) -> None:
    notes, shared_row = _notes_in(net), net.next_row
    net.next_row = notes.option_row
    if index != NOBODY and notes.asked != _CARDS:
        one_hot(net, 2 * notes.asked + (index == notes.base), 8)
        one_hot(net, (notes.asked == _PITS) * (1 + index), 3)
        if notes.asked != _PITS:
            option = notes.ways[index] if notes.asked == _WAY else index
            line = notes.lines.of[option]
            between(net, line.quickest - notes.quickest, 0, 1.6, 16)
            between(net, value_of(line) - notes.best, 0, 1.6, 16)
            _describe_attack(net, notes, line, True)
            one_hot(net, _exposure(race, option), 8)
    net.next_row = shared_row
    learner.describe_option(race, net, params, index if notes.asked <= _ATTACK else NOBODY)


@kernel
def _noted_base(race: Race, net: Network, params: Params, count: int) -> int:
    return _notes_in(net).base


@kernel
def _is_against_partner(race: Race, net: Network, index: int) -> bool:
    return _notes_in(net).asked <= _ATTACK and learner.is_against_partner(race, net, index)


_decide = subroutine(decider_from(_describe_position, _describe_option, None, _noted_base, _is_against_partner))


@kernel
def _choice_of_expert(race: Race, params: Params) -> int:
    player = player_with(params)
    expert = part_of(player, 0)
    copy(expert.stream, player.stream)
    index = call_strategy(expert.code[race.decision], address_of(race), address_of(expert), race.option_count)
    copy(player.stream, expert.stream)
    return index


@kernel
def _lot(params: Params, index: int) -> float:
    """Too small to do more than settle a tie."""
    return (scramble(params.luck + index) & 0xFFFF) * 1e-11


@subroutine
def _look_ahead(race: Race, notes: _Notes, params: Params) -> int:
    """Fill in the lines, and return the quickest option."""
    lines = notes.lines
    find_lines(race, race.aim, lines)
    quickest = best = attacking = 0
    for index in range(race.option_count):
        line = lines.of[index]
        if race.decision == Decision.ATTACK and race.options[index] != PASS:
            line.chance = chance_on_opponent(race, unpack(race.options[index]).target)
            line.quickest = line.at_attack = _turns_here(race)
            line.with_attack = line.at_attack - PRIZE * line.chance
        # Of two options with the same attack, the quicker leaves the better choice for later.
        line.with_attack += 1e-3 * (line.quickest - line.at_attack) if line.chance > 0 else 0.0
        line.with_attack += _lot(params, index)
        line.quickest += _lot(params, index)
        quickest = index if line.quickest < lines.of[quickest].quickest else quickest
        best = index if value_of(line) < value_of(lines.of[best]) else best
        attacking = index if line.with_attack < lines.of[attacking].with_attack else attacking
    notes.quickest, notes.best, notes.base = lines.of[quickest].quickest, value_of(lines.of[best]), best
    notes.attacking, notes.is_moving = 0 if race.decision == Decision.ATTACK else attacking, True
    return quickest


@kernel
def _are_pits_in_reach(race: Race) -> bool:
    at = race.track.poses[race.carts[race.me].pose]
    return race.track.has_pits and -2 <= at.to_cross - at.pit_to_cross <= (race.dvs_left + 1) * (race.squares + 1)


@kernel
def _decide_on_stop(race: Race, params: Params, count: int) -> int:
    """A stop costs at once and pays later, so a young critic turns the actor against it, and then never sees another.

    Under a house rule about stops, some of the choices in training are therefore made by lot.
    """
    own = player_with(params)
    chance, lot = own.params.chance, scramble(params.luck - 1) & 0xFFFF
    if has_rule_at(race, When.PIT_STOP) and lot < _STOPS_BY_LOT * 0x10000:
        own.params.chance = 2.0 * (lot & 1)  # which draws the first option or the last; only training draws
    index = _decide(race, params, count)
    own.params.chance = chance
    return index


@kernel
def _choose_aim(race: Race, notes: _Notes, params: Params) -> None:
    """Once a move, so that in training one draw is enough to try a whole stop."""
    aim: Aim = aim_of_move(race)
    cart = race.carts[race.me]
    if cart.pits.size > 0 and cart.mods.mandatory == 0 and _are_pits_in_reach(race):
        # `expert` cannot know what a stop is worth under a house rule, so then the actor starts with an open mind.
        notes.asked, notes.base = _PITS, NOBODY if has_rule_at(race, When.PIT_STOP) else int(aim.stage >= BARRED)
        stops = _decide_on_stop(race, params, 2) == 1
        aim.stage = BARRED + min(cart.laps - cart.crossings, 1) if stops else racing_stage(race, cart)
        aim.in_traffic = not aim.jostling
        clear(aim.line)
    if aim.jostling:  # It may have stood still by choice, to attack.
        _look_ahead(race, notes, params)
        if notes.quickest < _turns_here(race) - 0.25:
            aim.jostling, aim.in_traffic = False, True


@kernel
def _add_way(race: Race, notes: _Notes, index: int) -> None:
    """Unless it is far worse than the best, or much the same as one that is listed."""
    line = notes.lines.of[index]
    is_new = value_of(line) < notes.best + _WORTH_ASKING
    for listed in range(notes.way_count):
        other = notes.lines.of[notes.ways[listed]]
        is_as_quick = other.quickest < line.quickest + _CLOSE
        is_as_safe = _exposure(race, notes.ways[listed]) <= _exposure(race, index)
        if is_as_quick and is_as_safe and other.with_attack <= line.with_attack + _CLOSE:
            is_new = False
    if is_new:
        notes.ways[notes.way_count] = index
        notes.way_count += 1


@kernel
def _list_ways(race: Race, notes: _Notes, params: Params) -> None:
    """Steers are many, so the actor is asked only of the best, the quickest, the best attack and the safest."""
    quickest, safest, fewest = _look_ahead(race, notes, params), NOBODY, math.inf
    notes.ways[0], notes.way_count = notes.base, 1
    _add_way(race, notes, quickest)
    _add_way(race, notes, notes.attacking)
    if _exposure(race, notes.base):
        for index in range(race.option_count):
            if _exposure(race, index) == 0 and notes.lines.of[index].quickest < fewest:
                safest, fewest = index, notes.lines.of[index].quickest
        if safest != NOBODY:
            _add_way(race, notes, safest)
    notes.asked, notes.base = _WAY, 0


@kernel
def _put_off_attacks(race: Race, net: Network, notes: _Notes) -> None:
    """An attack can wait if as good a one comes further on in the move."""
    if race.options[0] != PASS:  # A house rule has made it compulsory.
        return
    later = notes.lines.of[0]
    for index in range(1, race.option_count):
        if later.with_attack < notes.lines.of[index].with_attack - _CLOSE:
            net.base_scores[index] = -1.0
            notes.base = 0 if notes.base == index else notes.base


@kernel
def policy(race: Race, params: Params) -> int:
    """Has taught itself by playing, and takes the option that it has learned wins most."""
    net, decision = record_at(Network, player_with(params).network), race.decision
    notes, count = _notes_in(net), min(race.option_count, MOST_OPTIONS)
    notes.asked, notes.is_moving = _CARDS, False
    if net.is_measuring:
        return _decide(race, params, count)
    is_way = decision == Decision.STEER or decision == Decision.BRAKE
    is_driving = is_way or decision == Decision.ATTACK
    if is_driving and race.carts[race.me].moves_stuck >= _PATIENCE:
        return _choice_of_expert(race, params)
    if decision == Decision.STAY and is_due_in_pits(race):  # No feature tells of it.
        return _choice_of_expert(race, params)
    if is_driving and not race.aim.known:
        _choose_aim(race, notes, params)
    if is_way:
        is_near = race.aim.in_traffic and is_cart_in_range(race, race.carts[race.me].pose, race.dvs_left)
        if not is_near or race.dvs_left > _LAST_DVS:
            return _choice_of_expert(race, params)
        _list_ways(race, notes, params)
        return notes.ways[_decide(race, params, notes.way_count) if notes.way_count > 1 else 0]
    if decision == Decision.ATTACK:
        _look_ahead(race, notes, params)
    notes.base = choice_of_base(race, net, params, count)
    if decision == Decision.ATTACK:
        notes.asked = _ATTACK
        _put_off_attacks(race, net, notes)
    elif decision == Decision.STAY:  # It is seldom in the pits but by choice.
        notes.base = count - 1
        net.base_scores[notes.base] = 1.0 if race.options[notes.base] != PASS else 0.0
        return _decide_on_stop(race, params, count)
    return _decide(race, params, count)


# The critic has a row for each kind of table. Those that learner.py has too are in the same places.
_TABLES = (
    *((),) * 2,
    *(("expert",),) * 2,
    (START,),
    ("greedy",),
    (EARLIER, START),
    ("greedy", "expert", "saboteur"),
)
_RECIPE = learner.LEARNER.recipe._replace(tables=_TABLES, usual_games=90_000, td_lambda_if_finish_ruled=0.97)
LEARNER = Learner(
    policy, tuple(Decision), _RECIPE, needs_its_board=False, features=3, improves_champion=True, calls_expert=True
)
