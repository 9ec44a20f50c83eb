"""The verbs and names that house rules have in Formula C Minus alone. Its spaces are squares, and its cars carts."""

from sim.engine.referee import NOBODY, referee_of, tell
from sim.games.formula_c.moments import aimed_at
from sim.games.formula_c.state import Decision, Kind, Race, Window, heading_of, square_of
from sim.games.formula_c.turns import squares_of
from sim.games.formula_c.verb_handlers import MOST_BONUS, Bonus
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.moments import call_verb
from sim.house_rules.hooks.state import PITS_NAME, THE_PITS, RuleEvent, Verb, When
from sim.house_rules.verb_checks import Text, acts, is_racing, may_act, the_car, the_card, the_space, within
from sim.house_rules.verbs import on_car, standings_by
from sim.jit.bits import name_code
from sim.jit.kernels import kernel, subroutine

__all__ = [
    "Bonus",
    "Decision",
    "Kind",
    "Race",
    "Window",
    "bonus",
    "car_on",
    "facing",
    "has_to_visit",
    "is_pit",
    "kind_of",
    "last",
    "leader",
    "must_visit",
    "next_ahead",
    "offer_cards",
    "pit_stop",
    "space_ahead",
    "space_of",
    "squares_for",
    "turn",
]
leader, last, next_ahead = standings_by(aimed_at)
_PITS_CODE = name_code(PITS_NAME)


@kernel
def space_of(race: Race, car: int) -> int:
    return square_of(race.carts[the_car(race, car)].pose)


@kernel
def facing(race: Race, car: int) -> int:
    """0 is up the map, 1 right, 2 down and 3 left."""
    return heading_of(race.carts[the_car(race, car)].pose)


@kernel
def car_on(race: Race, space: int) -> int:
    """Or NOBODY."""
    return NOBODY if space == NOBODY else race.cart_on[the_space(race, space)] - 1


@kernel
def space_ahead(race: Race, space: int, heading: int) -> int:
    """The next square that way, or NOBODY for a wall."""
    ahead = the_space(race, space) + race.track.forward[heading_of(int(heading))]
    return ahead if hooks_of(race).is_space[ahead] else NOBODY


@kernel
def is_pit(race: Race, space: int) -> bool:
    return space != NOBODY and race.track.poses[4 * the_space(race, space)].is_pit


@kernel
def kind_of(race: Race, card: int) -> int:
    """Its `Kind`, or NOBODY for no card."""
    return race.rules.cards[the_card(race, card)].kind if card >= 0 else NOBODY


@kernel
def squares_for(race: Race, roll: int) -> int:
    """The squares a DV that a roll gives the player, with the cards in play."""
    return squares_of(race, race.carts[race.me], int(roll))


@kernel
def turn(race: Race, car: int, quarters: int) -> None:
    """On the spot, to the right. 2 spins it round."""
    on_car(race, Verb.TURN, car, int(quarters) & 3, 0)


@kernel
def bonus(race: Race, car: int, kind: int, more: int) -> None:
    """It lasts until it is taken back, and the players plan with it."""
    bonus_kind = within(race, int(kind), 0, int(Bonus.POWERUP_LIMIT))
    on_car(race, Verb.BONUS, car, bonus_kind, within(race, more, -MOST_BONUS, MOST_BONUS))


@kernel
def pit_stop(race: Race, car: int) -> None:
    """Wherever it stands."""
    on_car(race, Verb.PIT_STOP, car, 0, 0)


@kernel
def _goal_named(race: Race, name: Text) -> int:
    hooks = hooks_of(race)
    for index in range(hooks.counters, hooks.names):
        if hooks.name_codes[index] == name:
            return index
    if name != _PITS_CODE:
        raise ValueError("it sent a cart to what is neither the pits nor a symbol that a rule in force declares")
    return THE_PITS


@subroutine
def must_visit(race: Race, car: int, name: Text, lap: int) -> None:
    """The cart cannot complete that lap until it has made a stop in the "pits", or ended a turn on a symbol of the map.

    The built-in players head there on that lap. It takes the place of any visit that the cart still had to make.
    """
    may_act(race)
    goal, latest = _goal_named(race, name), within(race, lap, 1, race.rules.laps)
    if is_racing(race, car):
        acts(race, True)
        call_verb(race, Verb.MUST_VISIT, int(car), goal, latest)
        tell(referee_of(race), RuleEvent.SENT, int(car), goal, latest)


@kernel
def has_to_visit(race: Race, car: int) -> bool:
    """Whether it has yet to go where `must_visit` sent it."""
    return hooks_of(race).status.visit_laps[the_car(race, car)] != 0


@kernel
def offer_cards(race: Race) -> None:
    """At DV_BEGINS or DV_ENDS: the player may play cards."""
    when = may_act(race).when
    if when != When.DV_BEGINS and when != When.DV_ENDS:
        raise ValueError("it used offer_cards at another moment than DV_BEGINS or DV_ENDS")
    if race.hand.kinds & race.rules.playable[Window.BETWEEN_DVS]:
        acts(race, True)
        call_verb(race, Verb.OFFER_CARDS, 0, 0, 0)
