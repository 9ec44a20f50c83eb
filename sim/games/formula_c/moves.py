"""Where carts can go and whom they can reach. The bit tricks live here, so that the rules need none.

`carts_in` holds every row and column in each heading, with a bit for each cart in driving order.
"""

from sim.games.formula_c.state import (
    DOUBLE_STEERS,
    ON_THE_SPOT,
    SINGLE_STEERS,
    Cart,
    Pose,
    Race,
    Track,
    heading_of,
    square_of,
)
from sim.jit.bits import either, lowest_bit, rarely, shift_down
from sim.jit.kernels import kernel


@kernel
def toggle_cart(race: Race, seat: int) -> None:
    """Put a cart on the board, or lift it off."""
    square = square_of(race.carts[seat].pose)
    race.cart_on[square] ^= seat + 1
    for heading in range(4):
        at = race.track.poses[4 * square + heading]
        race.carts_in[at.line] ^= 1 << at.along


@kernel
def is_barred(cart: Cart) -> bool:
    """Whether the line is a wall to it: crossing would complete a lap, and a pit stop is mandatory."""
    return (cart.mods.mandatory != 0) & (cart.crossings == cart.laps)


@kernel
def room_to_wall(at: Pose, barred: bool) -> int:
    return either(barred & (at.crossing > 0), at.to_line - 1, at.room)


@kernel
def room_to_cart(race: Race, at: Pose) -> int:
    return lowest_bit(shift_down(race.carts_in[at.line], at.along) >> 1)


@kernel
def carts_ahead(race: Race, at: Pose) -> int:
    """Bit n is set if a cart stands n + 1 squares ahead, on this side of the wall."""
    return shift_down(race.carts_in[at.line], at.along) >> 1 & ((1 << at.room) - 1)


@kernel
def crossing_by_steer(track: Track, before: int, after: int) -> int:
    """1 if a slide crosses the line forwards, -1 if backwards, else 0."""
    side = track.poses[after].side
    return side * (track.poses[before].side * side < 0)


@kernel
def can_steer(race: Race, before: int, after: int, barred: bool) -> bool:
    """For planners, who ask of one steer at a time. The engine goes by `list_steers`."""
    crosses = barred & (crossing_by_steer(race.track, before, after) > 0)
    return (race.cart_on[square_of(after)] | crosses) == 0


@kernel
def _list_slides(race: Race, listed: int, at: Pose, closed: int, first: int, end: int) -> int:
    for way in range(first, end):
        race.options[listed] = at.steers[way]
        is_open = (race.cart_on[square_of(at.steers[way])] | closed >> way & 1) == 0
        race.open_steers |= is_open << way
        listed += is_open
    return listed


@kernel
def list_steers(race: Race, pose: int, steers: int, barred: bool) -> int:
    """List the poses that are open to a cart, and return their number."""
    at = race.track.poses[pose]
    for way in range(ON_THE_SPOT):  # A cart can always keep its heading or turn.
        race.options[way] = at.steers[way]
    race.open_steers = (1 << ON_THE_SPOT) - 1
    closed = either(barred, at.steers_over_line, 0)
    listed = _list_slides(race, ON_THE_SPOT, at, closed, ON_THE_SPOT, SINGLE_STEERS)
    if rarely(steers == DOUBLE_STEERS):
        return _list_slides(race, listed, at, closed, SINGLE_STEERS, DOUBLE_STEERS)
    return listed


@kernel
def chances_ahead(race: Race, at: Pose) -> int:
    """Bit n is set if a cart is in reach of an attack after driving n squares."""
    own = race.carts_in[at.line]
    behind = either(race.rules.attack_behind, own << 1, 0)
    return shift_down(race.carts_in[at.line - 1] | race.carts_in[at.line + 1] | shift_down(own, 1) | behind, at.along)


@kernel
def cart_in_reach(race: Race, pose: int, quarter_turns: int) -> int:
    """The seat that can be attacked ahead (0), to the right (1), behind (2) or to the left (3), or -1."""
    seat = race.cart_on[square_of(pose) + race.track.forward[heading_of(pose + quarter_turns)]] - 1
    return either((quarter_turns != 2) | race.rules.attack_behind, seat, -1)


@kernel
def steps_to_win(race: Race, cart: Cart) -> int:
    return race.track.poses[cart.pose].to_cross + (race.rules.laps - 1 - cart.crossings) * race.track.lap_length
