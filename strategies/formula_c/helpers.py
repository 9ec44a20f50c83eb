"""What a Formula C Minus strategy can work out about a position and an option. Indexes are checked."""

from sim.engine.players import Params, part_score, scores_now
from sim.engine.referee import NOBODY
from sim.games.formula_c.counters import leads_opponents
from sim.games.formula_c.planner.guide import BARRED, STAGE_OF_PITS
from sim.games.formula_c.shown import known_in_hand
from sim.games.formula_c.state import ACT, Decision, Kind, Option, Race, Window, pack
from sim.games.racing.partners import is_teammate
from sim.house_rules.hooks.shown import shows_cards
from sim.jit.bits import rarely
from sim.jit.kernels import checked, kernel, subroutine
from strategies.formula_c.driving.aims import aim_of_move, cell_of, level_of, racing_stage, turns_from, wants_pit_stop
from strategies.formula_c.driving.pace import lap_turns_with, laps_left
from strategies.formula_c.driving.routes import turns_at_best, turns_driving_on, turns_minding_carts
from strategies.formula_c.worth import FRESH_CARD, boost_now, card_worth, powerup_gain, usual_boost

AT_ONCE = 1000  # outranks every other play in a card window
_NOTHING = 1e-4  # turns; less is rounding
_WORTH_A_CARD = 0.1
# By the attacker's edge, from -5, which cannot hit, to 6, which cannot miss.
_HIT_CHANCES = tuple(sum(min(max(face + edge - 1, 0), 6) for face in range(1, 7)) / 36 for edge in range(-5, 7))


@kernel
def _require(race: Race, decision: int) -> None:
    if race.decision != decision:
        raise ValueError("it used a helper that is for another decision; check race.decision first")


@checked
def check_steer(race: Race, option: Option) -> None:
    _require(race, Decision.STEER)
    if race.track.poses[option.pose].stride == 0:
        raise IndexError("that pose is not on the road")


@checked
def turns_after_steer(race: Race, option: Option) -> float:
    """STEER: the turns still needed after this one, with the rest of the move planned round the carts."""
    check_steer(race, option)
    aim = aim_of_move(race)
    return turns_minding_carts(race, aim, option.pose, turns_at_best(race, aim, option.pose))


@checked
def turns_given_up(race: Race) -> float:
    """ATTACK: what ending the move here costs, in turns."""
    _require(race, Decision.ATTACK)
    aim = aim_of_move(race)
    cost = turns_from(race, aim, aim.stage, race.carts[race.me].pose) - turns_driving_on(race, race.squares_left)
    return cost if cost > _NOTHING else 0.0


@checked
def squares_a_turn(race: Race) -> float:
    """The ground that the deciding seat's cart covers in an average turn, by the shortest way."""
    return race.track.lap_length / lap_turns_with(race, race.carts[race.me], NOBODY, NOBODY)


@checked
def hit_chance(race: Race, target: int, bonus: int) -> float:
    """The chance that an attack on `target` hits, with `bonus` added to the attacker's die."""
    edge = race.carts[race.me].mods.attack + bonus + race.rules.attacker_wins_ties - race.carts[target].mods.defense
    return _HIT_CHANCES[min(max(edge + 5, 0), 11)]


@kernel
def chance_on_opponent(race: Race, seat: int) -> float:
    """The built-in players attack no partner."""
    return hit_chance(race, seat, 0) * (not is_teammate(race, seat))


@kernel
def aims_at_partner(race: Race, option: Option) -> bool:
    """Whether the option is an attack or a harmful card, with a partner as its target."""
    return race.has_teams and option.acts and option.target != NOBODY and is_teammate(race, option.target)


@checked
def is_harmful(race: Race, option: Option) -> bool:
    """Whether the option plays a WHAMMY or THE PITS card."""
    return (race.decision == Decision.PLAY_CARD) & (option.target != NOBODY)


@subroutine
def _is_known_to_hold(race: Race, seat: int, kinds: int) -> bool:
    for kind in range(race.rules.kinds):
        if kinds >> kind & 1 and known_in_hand(race, seat, kind):
            return True
    return False


@kernel
def is_seen_to_cancel(race: Race, seat: int) -> bool:
    """Whether a house rule has shown that a seat holds a card that cancels."""
    return rarely(shows_cards(race)) and _is_known_to_hold(race, seat, race.rules.cancel_cards)


@checked
def lead_over_me(race: Race, seat: int) -> int:
    """The steps by road that a cart is ahead of the deciding seat's; negative if it is behind."""
    return race.steps_left[race.me] - race.steps_left[seat]


@checked
def is_leading_opponent(race: Race, seat: int) -> bool:
    """Whether no other opponent has fewer steps left."""
    return (
        race.steps_left[seat] >= 0 and not is_teammate(race, seat) and leads_opponents(race, seat)
    )  # >= checks the index


@checked
def lanes_inward(race: Race, option: Option) -> int:
    """STEER: the lanes by which the option nears the shortest way round, which hugs the inside of each bend."""
    _require(race, Decision.STEER)
    return race.track.poses[race.carts[race.me].pose].lanes_out - race.track.poses[option.pose].lanes_out


@checked
def slowdown(race: Race, option: Option) -> float:
    """The turns a lap that a harmful card adds for its target, by destroying a POWERUP or by its modifiers."""
    victim, card = race.carts[option.target], race.rules.cards[option.card]
    if card.kind == Kind.WHAMMY and not card.destroy:
        return 0.0
    destroyed = option.powerup if card.destroy and victim.powerups.count[option.powerup] else NOBODY
    return lap_turns_with(race, victim, option.card, destroyed) - lap_turns_with(race, victim, NOBODY, NOBODY)


@checked
def _card_play_score(race: Race, option: Option) -> float:
    card = race.rules.cards[option.card]
    if option.target != NOBODY:
        # The choice of POWERUP to destroy must never outweigh a step's difference in nearness.
        harm = slowdown(race, option) if card.destroy else 0.0
        return AT_ONCE + 1 / (1 + abs(lead_over_me(race, option.target))) + 1e-9 * harm
    if race.window == Window.AFTER_ROLL or (race.window == Window.BETWEEN_DVS and not card.extra_turn):
        # A roll that makes poor use of the card is let go by, unless the race is nearly over.
        can_wait = race.steps_left[race.me] > 2 * squares_a_turn(race)
        worth_later = can_wait * max(usual_boost(race, option.card) / 2, _WORTH_A_CARD)
        return card.worth + boost_now(race, option.card) - worth_later - _NOTHING
    if card.extra_turn:
        return 1.0
    if card.mods.attack == 0:
        return card.worth
    return hit_chance(race, race.target, card.mods.attack) - hit_chance(race, race.target, 0) - _WORTH_A_CARD


@kernel
def _brake_score(race: Race) -> float:
    later = 1e30
    for squares in range(1, race.squares_left + 1):
        later = min(later, turns_driving_on(race, squares))
    return later - turns_driving_on(race, 0)


@checked
def score_of_acting(race: Race, option: Option) -> float:
    decision = race.decision
    if aims_at_partner(race, option):
        return -1.0
    if decision == Decision.ATTACK:
        return hit_chance(race, option.target, 0) - _NOTHING if turns_given_up(race) == 0 else -1.0
    if decision == Decision.PLAY_CARD:
        return _card_play_score(race, option)
    if decision == Decision.BRAKE:
        return _brake_score(race)
    if decision == Decision.STAY:
        return 1.0 if wants_pit_stop(race, race.carts[race.me]) else -1.0
    if decision == Decision.CANCEL:
        return 1.0
    if race.hand.count[option.card] == 0:
        raise IndexError("that card is not in the hand")
    if decision == Decision.PLACE:
        # An empty slot is filled even with a useless POWERUP, which frees a place in the hand.
        return powerup_gain(race, option.card, option.powerup) + (_NOTHING if option.powerup == NOBODY else -_NOTHING)
    return FRESH_CARD - card_worth(race, option.card)


@checked
def greedy_score(race: Race, option: Option) -> float:
    """What `greedy` makes of any option, roughly in turns saved. Passing scores 0."""
    if race.decision == Decision.STEER:
        return -turns_after_steer(race, option)
    return score_of_acting(race, option) if option.acts else 0.0


@checked
def _unseen(race: Race, kind: int) -> int:
    """The copies in the draw pile and, unless they have been shown, in other hands."""
    is_being_played = race.decision == Decision.CANCEL and kind == race.threat
    seen = race.discards.count[kind] + race.hand.count[kind] + is_being_played
    for seat in range(race.players):
        seen += race.carts[seat].powerups.count[kind] + race.carts[seat].pits.count[kind]
        if rarely(shows_cards(race)) and seat != race.me:
            seen += known_in_hand(race, seat, kind)
    return race.rules.cards[kind].count - seen


@checked
def next_card_chance(race: Race, kind: int) -> float:
    """The chance that the next card drawn is of this kind, going by all that the seat has seen. It is 0 for kind -1."""
    if kind == -1:
        return 0.0
    if race.cards_left == 0:
        return race.discards.count[kind] / max(race.discards.size, 1)
    total = 0
    for other in range(race.rules.kinds):
        total += _unseen(race, other)
    return _unseen(race, kind) / total


@checked
def turns_cost(race: Race, option: Option) -> float:
    """The turns that a harmful card is likely to cost its target."""
    victim, card = race.carts[option.target], race.rules.cards[option.card]
    turns, first = race.guide.turns, level_of(race, victim).first_turns
    cost = card.lose_turns + slowdown(race, option) * min(laps_left(race, option.target), 1.0) - card.worth
    if card.spin:
        stage = racing_stage(race, victim)
        cost += turns[first + cell_of(race, stage, victim.pose ^ 2)] - turns[first + cell_of(race, stage, victim.pose)]
    if card.mods.mandatory and victim.mods.mandatory == 0:
        with_stop = turns[first + cell_of(race, BARRED, victim.pose)]
        cost += with_stop - turns[first + cell_of(race, STAGE_OF_PITS, victim.pose)]
    return cost


@checked
def packed(option: Option) -> int:
    return pack(option.card, option.target, option.powerup) | option.pose | ACT * option.acts


@checked
def base_score(race: Race, option: Option, params: Params) -> float:
    """What the strategy's `base` makes of an option."""
    return part_score(params, 0, race, packed(option)) if scores_now(params, 0, race) else greedy_score(race, option)
