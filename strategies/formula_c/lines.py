"""Look through every way of finishing a move, for the quickest and for the best that ends in an attack.

Values are turns, as in driving/aims.py. `expert` looks for an attack only in its last DV.
"""

import math

from sim.engine.referee import NOBODY
from sim.games.formula_c.moves import can_steer, cart_in_reach, chances_ahead
from sim.games.formula_c.planner.guide import BARRED, WON
from sim.games.formula_c.state import DOUBLE_STEERS, Aim, Decision, Race
from sim.house_rules.hooks.counts import worth_of
from sim.jit.bits import lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import DOUBLE, INT, LONG, SHORT, Array, field, record
from strategies.formula_c.driving.aims import turns_by_guide, turns_from
from strategies.formula_c.driving.routes import drive_from, stage_after_steer
from strategies.formula_c.helpers import chance_on_opponent

_MOST_FORKS, _PLACES = 512, 1024
_WINNING = -10.0  # better than any attack
_SWERVE = 3  # steps by which a cart may seem out of range and yet be reached
_TOO_SLOW = 0.5  # turns behind the quickest line, beyond which the guide's figure will do
PRIZE = 1.6  # turns that a hit is worth, with the cards and the further attacks that the extra turn brings


@record
class Line:
    """What can follow one option."""

    quickest: float = field(DOUBLE)
    at_attack: float = field(DOUBLE)  # the turns still needed from where its best attack is made
    with_attack: float = field(DOUBLE)  # the same less the prize, or infinity if it leads to no attack
    chance: float = field(DOUBLE)  # that the attack hits


@record
class Lines:
    of: Array = field(Line, DOUBLE_STEERS)  # by option
    least: float = field(DOUBLE)  # the lowest figure that the guide has given for a fork
    # A fork is a place at which the cart must steer. Those with more DVs left come first.
    fork_count: int = field(INT)
    forks: Array = field(LONG, _MOST_FORKS)
    reached_by: Array = field(INT, _MOST_FORKS)  # a bit for each option
    fork_at: Array = field(SHORT, _PLACES)  # by pose, the latest fork there. It is checked, so it is never cleared.


@kernel
def value_of(line: Line) -> float:
    return min(line.quickest, line.with_attack)


@kernel
def is_cart_in_range(race: Race, pose: int, dvs_left: int) -> bool:
    own, reach, is_near = race.track.poses[pose].to_cross, dvs_left * (race.aim.squares + 1) + 2 * _SWERVE, False
    for seat in range(race.players):
        ahead = own - race.track.poses[race.carts[seat].pose].to_cross + _SWERVE
        ahead += race.track.lap_length * (int(ahead < 0) - int(ahead >= race.track.lap_length))
        is_near |= (seat != race.me) & (ahead <= reach)
    return is_near


@kernel
def _note_end(lines: Lines, options: int, turns: float) -> None:
    while options:
        line = lines.of[lowest_bit(options)]
        line.quickest = min(line.quickest, turns)
        options &= options - 1


@subroutine
def _note_attack(race: Race, lines: Lines, options: int, stage: int, pose: int) -> None:
    chance = 0.0
    for quarter_turns in range(4):
        target = cart_in_reach(race, pose, quarter_turns)
        if target != NOBODY:
            chance = max(chance, chance_on_opponent(race, target))
    if chance == 0:
        return
    turns = turns_from(race, race.aim, stage, pose)
    value = turns - PRIZE * chance
    while options:
        line = lines.of[lowest_bit(options)]
        if value < line.with_attack:
            line.with_attack, line.at_attack, line.chance = value, turns, chance
        options &= options - 1


@kernel
def _add_fork(race: Race, lines: Lines, options: int, stage: int, pose: int, dvs_left: int) -> None:
    key, known = dvs_left << 32 | stage << 16 | pose, lines.fork_at[pose & (_PLACES - 1)]
    if known < lines.fork_count and lines.forks[known] == key:
        lines.reached_by[known] |= options
    elif rarely(lines.fork_count == _MOST_FORKS):
        _note_end(lines, options, turns_by_guide(race, race.aim, stage, pose, dvs_left))
    else:
        lines.forks[lines.fork_count], lines.reached_by[lines.fork_count] = key, options
        lines.fork_at[pose & (_PLACES - 1)] = lines.fork_count
        lines.fork_count += 1


@subroutine
def _drive(race: Race, lines: Lines, options: int, stage: int, pose: int, squares: int, dvs_left: int) -> None:
    at = race.track.poses[pose]
    onward, end, _ = drive_from(race, stage, pose, squares)
    if onward == WON:
        _note_end(lines, options, _WINNING)
        return
    chances = (chances_ahead(race, at) & ~1) * race.may_attack
    while chances and lowest_bit(chances) * abs(at.stride) <= abs(end - pose):
        driven = lowest_bit(chances)
        _note_attack(race, lines, options, onward if driven >= at.to_line else stage, pose + driven * at.stride)
        chances &= chances - 1
    _add_fork(race, lines, options, onward, end, dvs_left)


@kernel
def _after_steer(race: Race, lines: Lines, options: int, stage: int, before: int, pose: int, dvs_left: int) -> None:
    stage = stage_after_steer(race, stage, before, pose)
    if stage == WON:
        _note_end(lines, options, _WINNING)
        return
    if race.may_attack and pose != before and chances_ahead(race, race.track.poses[pose]) & 1:
        _note_attack(race, lines, options, stage, pose)
    if dvs_left == 0:
        _note_end(lines, options, turns_from(race, race.aim, stage, pose))
    else:
        _drive(race, lines, options, stage, pose, race.aim.squares, dvs_left - 1)


@kernel
def _begin(race: Race, aim: Aim, lines: Lines) -> None:
    """Take each option as far as its first fork. Of an attack's options, only the first goes on."""
    pose = race.carts[race.me].pose
    if race.decision == Decision.STEER:
        for index in range(race.option_count):
            _after_steer(race, lines, 1 << index, aim.stage, pose, race.options[index], race.dvs_left)
    elif race.decision == Decision.BRAKE:
        for index in range(race.option_count):
            drives_on = race.options[index] == 0
            for squares in range(int(drives_on), race.squares_left * drives_on + 1):
                _drive(race, lines, 1 << index, aim.stage, pose, squares, race.dvs_left)
    elif race.steers_due > 0:
        _drive(race, lines, 1, aim.stage, pose, race.squares_left, race.dvs_left)
    else:
        _after_steer(race, lines, 1, aim.stage, pose, pose, race.dvs_left)


@subroutine
def find_lines(race: Race, aim: Aim, lines: Lines) -> None:
    """For a decision to steer, brake or attack."""
    for index in range(race.option_count):
        line = lines.of[index]
        line.quickest, line.at_attack, line.with_attack, line.chance = math.inf, math.inf, math.inf, 0.0
    lines.fork_count, lines.least, done = 0, math.inf, 0
    _begin(race, aim, lines)
    while done < lines.fork_count:
        key, options = lines.forks[done], lines.reached_by[done]
        dvs_left, stage, pose = key >> 32, key >> 16 & 0xFFFF, key & 0xFFFF
        done += 1
        by_guide = turns_by_guide(race, aim, stage, pose, dvs_left)
        lines.least = min(lines.least, by_guide)
        if by_guide > lines.least + _TOO_SLOW or not is_cart_in_range(race, pose, dvs_left):
            _note_end(lines, options, by_guide)
            continue
        for way in range(aim.steers):
            after = race.track.poses[pose].steers[way]
            if can_steer(race, pose, after, stage == BARRED):
                _after_steer(race, lines, options, stage, pose, after, dvs_left)
    if rarely(race.has_worths):
        for index in range(race.option_count):
            lines.of[index].quickest -= worth_of(race, index)
            lines.of[index].with_attack -= worth_of(race, index)
