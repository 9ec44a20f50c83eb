"""The keys of a Fast 111's rules file, and what makes one playable."""

from typing import Annotated, ClassVar

from pydantic import Field

from sim.common.limits import MAX_CARDS, MAX_PLAYERS, MAX_STARTS
from sim.engine.schema import FLAG, Map, RulesProblem, Section, about, by_seat, one_of, whole
from sim.engine.series import DRAWN, FIXED
from sim.engine.series_keys import ABOUT_GRID, ABOUT_ORDER, ABOUT_POINTS, ABOUT_RACES, Grid, Order, Points, Races
from sim.games.fast111.map import map_of
from sim.games.fast111.state import Effect
from sim.games.racing.schema import START_BY_SEAT, TARGETS, RaceRules, check_track, idle_head_starts
from sim.games.racing.teams import ABOUT_TEAMS, NO_TEAMS, TEAMS

MAX_SPACES = 50


class Settings(Section):
    players: Annotated[int, whole(2, MAX_PLAYERS)] = about(4, "2 to 8, and no more than the map has starts.")
    max_turns: Annotated[int, whole(1, 1_000_000)] = about(
        2000, "After this many turns, all players' together, a game counts as unfinished."
    )
    exact_finish: Annotated[bool, FLAG] = about(False, "true: the step over the line must be the card's last.")
    skid: Annotated[str, one_of(["carry", "push"])] = about(
        "carry", '"carry" takes along every car to the left; "push" shoves only those that are hit.'
    )
    rejoin_ends_turn: Annotated[bool, FLAG] = about(False, "true: getting back on the track is the whole turn.")
    opponent_play: Annotated[bool, FLAG] = about(True, "false: a turn is one play, for the player's own car.")
    trailer_bonus: Annotated[int, whole(0, MAX_SPACES)] = about(
        0, "Steps added to an ahead card used on the car that is alone in last place."
    )
    mirror: Annotated[bool, FLAG] = about(False, "true: swap the map's left and right.")
    head_start: Annotated[dict[str, int], by_seat(MAX_SPACES)] = about(
        {}, "Steps ahead before the first turn, by seat: { 4 = 2 } gives seat 4 two."
    )
    extra_cards: Annotated[dict[str, int], by_seat(10)] = about(
        {}, "Plays for the seat's own car before the first turn, by seat."
    )
    start: Annotated[dict[str, int], by_seat(MAX_STARTS)] = about({}, START_BY_SEAT)
    teams: Annotated[str, TEAMS] = about(NO_TEAMS, ABOUT_TEAMS)
    races: Races = about(1, ABOUT_RACES)
    points: Points = about([], ABOUT_POINTS)
    order: Order = about(FIXED, ABOUT_ORDER)
    grid: Grid = about(DRAWN, ABOUT_GRID)


class Card(Section):
    count: Annotated[int, whole(0, MAX_CARDS)] = about(..., "Copies in the deck; 0 removes the card.")
    effect: Annotated[str, one_of(effect.name.lower() for effect in Effect)] = about(
        ...,
        "ahead, back, skid, off (the track), blue (to the next blue space), leader, or rule on a house rule's card.",
    )
    spaces: Annotated[int, whole(0, MAX_SPACES)] = about(0, "How far; for every effect but off and blue.")
    target: Annotated[str, one_of(TARGETS)] = about(
        "any", "leader, last or next-ahead: it is used on that car, whichever side the play is for."
    )


class Fast111Rules(RaceRules):
    first_keys = tuple(
        "players max_turns exact_finish skid rejoin_ends_turn opponent_play trailer_bonus mirror "
        "head_start extra_cards".split()
    )

    house_card: ClassVar = {"effect": "rule"}

    house: Settings = Field(alias="rules")
    cards: dict[str, Card]
    track: Map


def check(rules: Fast111Rules) -> list[str]:
    warnings = check_track(rules)
    for name, card in rules.cards.items():
        if card.effect == "rule":
            if name not in rules.brought("cards"):
                raise RulesProblem(("cards", name, "effect"), "is rule, but no house rule brings this card.")
            continue
        if card.effect in ("off", "blue") and card.spaces:
            raise RulesProblem(("cards", name, "spaces"), f"has no meaning on a card whose effect is {card.effect}.")
        if card.effect not in ("off", "blue") and not card.spaces:
            raise RulesProblem(("cards", name, "spaces"), f"must be 1 or more on a card whose effect is {card.effect}.")
    ahead = {card.spaces for card in rules.cards.values() if card.effect == "ahead"}
    if not ahead:
        raise RulesProblem(("cards",), "has no card with the effect ahead, so nobody can drive.")
    track_map = map_of(rules)
    if dead_ends := track_map.dead_ends:
        line, symbol = track_map.drawn_at(dead_ends[0])
        warnings.append(
            f"The map has {len(dead_ends)} dead-end space(s) with no way ahead to the finish, "
            f"the first on its line {line + 1} at symbol {symbol + 1}."
        )
    if not track_map.blue and any(card.effect == "blue" for card in rules.cards.values()):
        warnings.append("The deck has blue cards but the map has no blue space (B), so they can never be used.")
    if rules.house.exact_finish and 1 not in ahead:
        warnings.append("With exact_finish and no ahead card of 1 space, a car on the top row may never finish.")
    return warnings + idle_head_starts(rules, max(track_map.to_go[start] for start in track_map.starts) - 1, "the line")


def remarks(rules: Fast111Rules) -> list[str]:
    track_map = map_of(rules)
    if 2 * min(track_map.first_row[start] for start in track_map.starts) >= track_map.rows > 4:
        return ["Half of the map or more lies behind the start. Is it upside down? Cars drive up the page."]
    has_back_1 = any(card.effect == "back" and card.spaces == 1 for card in rules.cards.values())
    if has_back_1 and any(track_map.first_row[start] == 0 for start in track_map.starts):
        return ["The map has no row behind the start, so Back 1 cannot be played on a car that stands there."]
    return []
