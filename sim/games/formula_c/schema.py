"""The keys of a Formula C Minus rules file, and what makes one playable."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from sim.common.limits import MAX_CARDS, MAX_PLAYERS, MAX_STARTS
from sim.engine.schema import FLAG, Map, RulesProblem, Section, about, by_seat, one_of, to_whole, whole
from sim.engine.series import DRAWN, FIXED
from sim.engine.series_keys import ABOUT_GRID, ABOUT_ORDER, ABOUT_POINTS, ABOUT_RACES, Grid, Order, Points, Races
from sim.games.formula_c.map import map_of
from sim.games.racing.schema import START_BY_SEAT, TARGETS, RaceRules, check_track, idle_head_starts
from sim.games.racing.teams import ABOUT_TEAMS, NO_TEAMS, TEAMS

MODIFIERS = ("dv", "roll", "max_roll", "attack", "defense", "steer_first", "steer_twice", "brake")
EFFECTS = {
    "powerup": MODIFIERS,
    "one-shot": (*MODIFIERS, "reroll", "extra_turn", "cancel"),
    "whammy": ("lose_turns", "destroy", "spin"),
    "pits": (*MODIFIERS, "mandatory"),
}
ATTACK_DIE = 6
Flag = Annotated[bool, FLAG]
Bonus = Annotated[int, whole(-20, 20)]


def _limit(value: object) -> int | str:
    if str(value).strip().lower() == "none":
        return "none"
    try:
        return to_whole(value, 0, 1000)
    except ValueError as error:
        raise ValueError(str(error).replace("must be", 'must be "none" or')) from None


class Settings(Section):
    players: Annotated[int, whole(1, MAX_PLAYERS)] = about(4, "1 to 8, and no more than the map has starts.")
    max_turns: Annotated[int, whole(1, 1_000_000)] = about(
        5000, "After this many turns, all players' together, a game counts as unfinished."
    )
    laps: Annotated[int, whole(1, 100)] = about(3, "Laps to win.")
    die: Annotated[int, whole(1, 20)] = about(6, "Sides of the movement die. Attacks always use six.")
    base_dv: Annotated[int, whole(0, 20)] = about(1, "DVs before any card; a turn always has at least 1.")
    powerups: Annotated[int, whole(0, 50)] = about(3, "POWERUPs dealt face up, and their limit on the first lap.")
    hand: Annotated[int, whole(0, 50)] = about(3, "Cards dealt to the hand, and its limit on the first lap.")
    limits_grow: Flag = about(True, "false: a completed lap raises no limit and draws no card.")
    attacks: Flag = about(True, "false: nobody may attack.")
    attacker_wins_ties: Flag = about(False, "true: equal totals are a hit.")
    attack_behind: Flag = about(False, "true: the square behind is in reach too.")
    max_attack_turns: Annotated[int | str, BeforeValidator(_limit)] = about(
        "none", 'Extra turns that attacks may win before play passes on, or "none" for no limit.'
    )
    trailer_dv: Bonus = about(0, "DVs added for the cart that is alone in last place at its roll.")
    head_start: Annotated[dict[str, int], by_seat(50)] = about(
        {}, "Squares straight ahead before the first turn, by seat: { 4 = 2 } gives seat 4 two."
    )
    extra_cards: Annotated[dict[str, int], by_seat(10)] = about({}, "Cards added to the opening hand, by seat.")
    start: Annotated[dict[str, int], by_seat(MAX_STARTS)] = about({}, START_BY_SEAT)
    teams: Annotated[str, TEAMS] = about(NO_TEAMS, ABOUT_TEAMS)
    races: Races = about(1, ABOUT_RACES)
    points: Points = about([], ABOUT_POINTS)
    order: Order = about(FIXED, ABOUT_ORDER)
    grid: Grid = about(DRAWN, ABOUT_GRID)


class Card(Section):
    count: Annotated[int, whole(0, MAX_CARDS)] = about(..., "Copies in the deck; 0 removes the card.")
    kind: Annotated[str, one_of(EFFECTS)] = about(..., "powerup, one-shot, whammy or pits.")
    dv: Bonus = about(0, "More DVs. This and the next seven go on any kind but whammy.")
    roll: Bonus = about(0, "Added to the movement die.")
    max_roll: Annotated[int, whole(0, 40)] = about(0, "The most squares a DV; 0 for no such limit.")
    attack: Bonus = about(0, "Added to the attacker's die.")
    defense: Bonus = about(0, "Added to the defender's die.")
    steer_first: Flag = about(False, "One steer before the first DV.")
    steer_twice: Flag = about(False, "A steer after a DV may be both a slide and a turn.")
    brake: Bonus = about(0, "A DV may stop with this many squares or fewer to go.")
    reroll: Flag = about(False, "one-shot: roll the movement die again.")
    extra_turn: Flag = about(False, "one-shot: take another turn.")
    cancel: Flag = about(False, "one-shot: stop a whammy or pits card played on the holder.")
    lose_turns: Annotated[int, whole(0, 20)] = about(0, "whammy: turns that the target loses.")
    destroy: Flag = about(False, "whammy: discard one of the target's POWERUPs.")
    spin: Flag = about(False, "whammy: turn the target round.")
    mandatory: Flag = about(False, "pits: no lap can be completed before a pit stop.")
    target: Annotated[str, one_of(TARGETS)] = about(
        "any", "whammy and pits: leader, last or next-ahead, if it may be played only on that cart."
    )

    @property
    def effects(self) -> set[str]:
        return set(self.model_dump(exclude_defaults=True)) - {"count", "kind", "target"}


class FormulaCRules(RaceRules):
    first_keys = tuple(
        "players max_turns laps die base_dv powerups hand limits_grow attacks attacker_wins_ties attack_behind "
        "max_attack_turns trailer_dv head_start extra_cards".split()
    )

    house: Settings = Field(alias="rules")
    cards: dict[str, Card]
    track: Map

    def most_from_powerups(self, modifier: str) -> int:
        """The most that one player's POWERUPs can add to a modifier."""
        limit = self.house.powerups + (self.house.laps - 1) * self.house.limits_grow
        copies = (getattr(c, modifier) for c in self.cards.values() if c.kind == "powerup" for _ in range(c.count))
        return sum(max(bonus, 0) for bonus in sorted(copies, reverse=True)[:limit])


def _check_card(name: str, card: Card, has_a_rule: bool) -> list[str]:
    effects = card.effects
    if card.target != "any" and card.kind not in ("whammy", "pits"):
        raise RulesProblem(("cards", name, "target"), f"has no meaning on a {card.kind}, which is its holder's own.")
    if not effects and not has_a_rule:
        raise RulesProblem(("cards", name), f"has no effect. A {card.kind} may have {', '.join(EFFECTS[card.kind])}.")
    if misplaced := sorted(effects - set(EFFECTS[card.kind])):
        raise RulesProblem(("cards", name, misplaced[0]), f"is an effect that a {card.kind} card can never use.")
    if card.cancel and len(effects) > 1:
        raise RulesProblem(("cards", name, "cancel"), "cannot share a card with another effect.")
    if card.kind != "one-shot":
        return []
    if effects == {"defense"}:
        message = "is an effect that a one-shot card can never use: nobody is attacked in their own turn."
        raise RulesProblem(("cards", name, "defense"), message)
    # With `attack` it is played once the move is over.
    idle = sorted(effects - {"attack", "extra_turn"} if card.attack else effects & {"defense"})
    return (
        [f"cards.{name}: {', '.join(idle)} can change nothing at the moment when this card is played."] if idle else []
    )


def check(rules: FormulaCRules) -> list[str]:
    warnings = check_track(rules)
    house, cards, track_map = rules.house, rules.cards.values(), map_of(rules)
    for name, card in rules.cards.items():
        warnings += _check_card(name, card, name in rules.brought("cards"))
    powerups = sum(card.count for card in cards if card.kind == "powerup")
    if powerups < house.players * house.powerups:
        message = f"is {house.powerups} for each of {house.players} players, but the deck has only {powerups} POWERUPs."
        raise RulesProblem(("rules", "powerups"), message, versus=("cards",))
    for name, card in rules.cards.items():
        if card.mandatory and not set(track_map.starts) <= set(track_map.handiest_pits()):
            message = "needs a pit square (P) in reach, and the map has none."
            raise RulesProblem(("cards", name, "mandatory"), message, versus=("track", "map"))
    weakened = sum(card.count * min(card.defense, 0) for card in cards if card.kind == "pits")
    edge = rules.most_from_powerups("attack") - weakened + house.attacker_wins_ties
    if house.attacks and house.players > 1 and edge >= ATTACK_DIE:
        endless = ", and so take turn after turn for ever" if house.max_attack_turns == "none" else ""
        warnings.append(f"With the right cards a player can make an attack that cannot lose{endless}.")
    room = max(map(track_map.room_ahead, track_map.starts))
    return warnings + idle_head_starts(rules, room, "the first wall or the end of a lap")


def _why_idle(rules: FormulaCRules, card: Card) -> str:
    house, bonuses = rules.house, sum(max(each.roll, 0) * each.count for each in rules.cards.values())
    idle: dict[str, str] = {}
    if not house.attacks or house.max_attack_turns == 0:
        idle |= dict.fromkeys(["attack", "defense"], "nobody may attack")
    if card.max_roll >= house.die + bonuses and not rules.in_force:
        idle["max_roll"] = f"no roll is above {card.max_roll}"
    return " and ".join(dict.fromkeys(map(idle.__getitem__, sorted(card.effects)))) if card.effects <= set(idle) else ""


def remarks(rules: FormulaCRules) -> list[str]:
    own = {name: _why_idle(rules, card) for name, card in rules.cards.items() if name not in rules.brought("cards")}
    return [f"cards.{name} does nothing, as {why}." for name, why in own.items() if why]
