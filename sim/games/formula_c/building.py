"""Give a state its board, guide, house rules and deck."""

from collections.abc import Callable

from sim.games.formula_c.map import map_of, map_with_pits_at
from sim.games.formula_c.planner.planning import guide_of
from sim.games.formula_c.schema import MODIFIERS, Card, FormulaCRules
from sim.games.formula_c.state import NO_CAP, WALL, CompiledRules, Guide, Kind, State, Window
from sim.games.formula_c.track import track_of
from sim.games.racing.teams import seat_teams
from sim.house_rules.hooks.state import THE_PITS, Target
from sim.house_rules.source.needs import VISITING, uses
from sim.jit.bits import name_code, signed
from sim.jit.records import address_of, fill

_COPIED_RULES = (
    "players max_turns laps die base_dv powerups hand limits_grow attacks attacker_wins_ties attack_behind trailer_dv"
)
_UNKNOWN_WORTH = 0.5  # turns: enough for players to try a card of which its house rule says nothing


def _is_harmful(card: Card) -> bool:
    return card.kind in ("whammy", "pits")


def _windows(card: Card) -> set[Window]:
    if _is_harmful(card):
        return set(Window) - {Window.AFTER_ROLL}
    if card.kind == "powerup" or card.cancel:
        return set()
    if not card.effects:  # A house rule's, which may narrow them.
        return set(Window)
    if card.attack:
        return {Window.BEFORE_DICE}
    if card.effects & {*MODIFIERS, "reroll"}:
        return {Window.AFTER_ROLL, Window.BETWEEN_DVS}
    return {Window.BEFORE_DICE, Window.AFTER_MOVE, Window.BETWEEN_DVS}


def _fill_cards(house: CompiledRules, cards: list[Card]) -> None:
    def kinds(wanted: Callable[[Card], object]) -> int:
        return signed(sum(1 << kind for kind, card in enumerate(cards) if wanted(card)))

    for slot, card in zip(house.cards, cards, strict=False):
        for key in card.effects:
            setattr(slot if hasattr(slot, key) else slot.mods, key, getattr(card, key))
        slot.kind, slot.count = Kind[card.kind.upper().replace("-", "_")], card.count
        slot.target = Target[card.target.upper().replace("-", "_")]
        slot.max_roll = card.max_roll or NO_CAP
    house.powerup_cards, house.harmful_cards = kinds(lambda card: card.kind == "powerup"), kinds(_is_harmful)
    house.destroy_cards, house.cancel_cards = (kinds(lambda card: card.destroy), kinds(lambda card: card.cancel))
    fill(house.caps, [*(slot.max_roll for slot in house.cards), NO_CAP])
    house.capping_cards = kinds(lambda card: card.max_roll)
    for window in Window:
        house.playable[window] = signed(sum(1 << kind for kind, card in enumerate(cards) if window in _windows(card)))
    deck = sorted(
        (kind for kind, card in enumerate(cards) for _ in range(card.count)),
        key=lambda kind: cards[kind].kind == "powerup",
    )
    house.kinds, house.deck_size = len(cards), len(deck)
    house.first_powerup = sum(card.count for card in cards if card.kind != "powerup")
    fill(house.deck, deck)


def _add_guides(state: State, rules: FormulaCRules, for_planners: bool) -> None:
    """One for each place that a rule may send a cart to."""
    symbols = enumerate(rules.brought("symbols"), len(rules.counters))
    maps = {THE_PITS: map_of(rules)} | {goal: map_with_pits_at(rules, symbol) for goal, symbol in symbols}
    guides = {
        goal: guide_of(rules, each) if for_planners else Guide()
        for goal, each in maps.items()
        if set(each.starts) <= set(each.handiest_pits())
    }
    for goal, guide in guides.items():
        state.guides[goal] = address_of(guide)
    state.usual_guide[0] = address_of(state.seen.guide)
    vars(state)["guides_kept_alive"] = guides


def build_state(state: State, rules: FormulaCRules, for_planners: bool) -> None:
    house, given = CompiledRules(), rules.house
    for key in _COPIED_RULES.split():
        setattr(house, key, getattr(given, key))
    house.max_attack_turns = given.max_attack_turns if isinstance(given.max_attack_turns, int) else -1
    fill(house.head_start, rules.by_seat("head_start"))
    fill(house.extra_cards, rules.by_seat("extra_cards"))
    _fill_cards(house, list(rules.cards.values()))
    for slot, (name, card) in zip(house.cards, rules.cards.items(), strict=False):
        guess = 0 if card.effects else -_UNKNOWN_WORTH if _is_harmful(card) else _UNKNOWN_WORTH
        slot.worth = rules.brought("worth").get(name, guess)
    fill(house.name_codes, [*map(name_code, rules.cards)])
    race = state.seen
    race.track, race.rules = track_of(map_of(rules), given.laps), house
    race.guide = guide_of(rules) if for_planners else Guide()
    race.players, race.cart_on[WALL] = rules.players, 1
    seat_teams(race, rules)
    if uses(rules, VISITING):
        _add_guides(state, rules, for_planners)
