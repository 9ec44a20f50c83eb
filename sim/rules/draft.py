"""Rules as they are being put together, layer upon layer, with the origin of every key."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ValidationError

from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_CARDS, MAX_NAME
from sim.common.words import key_spelling
from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.schema import Key, Map, Rules, RulesProblem, check_deck, fault_in_words, first_fault, to_whole
from sim.engine.series_keys import check_series
from sim.house_rules.loading import SECTION, house_rules_of, rule_spelling, with_their_cards
from sim.rules.decks import Deck
from sim.rules.maps import Grid

_DEEPEST = 4
OF_A_TEXT = "source", "declared", "columns"  # what the rules of a designer's game keep of its file


def card_model(game: Game) -> type[BaseModel]:
    return game.schema.model_fields["cards"].annotation.__args__[1]  # type: ignore[union-attr]


def keys_at(game: Game, parent: Key) -> list[str]:
    if not parent:
        by_part = (game.cards, ["deck", "sheet", "cards"]), (game.board, ["track"]), (game.house_rules, [SECTION])
        own = [key for part, keys in by_part if part for key in keys]
        return ["game", "name", "extends", "encoding", "rules", "players", *own]
    if parent[0] == "track":
        return [*Map.model_fields, "file", "sheet"]
    model: Any = card_model(game) if parent[0] == "cards" else game.schema.model_fields["house"].annotation
    return list(model.model_fields)


@dataclass
class Draft:
    game: Game
    source: str  # the outermost file
    data: dict[str, Any] = field(default_factory=lambda: {"rules": {}, "cards": {}, "track": {}, SECTION: {}})
    origins: dict[Key, str] = field(default_factory=dict)  # in the order of setting
    grid: Grid | None = None
    deck: Deck | None = None  # the sheet that replaced the cards
    deck_file: tuple[str, str | None, str | None] | None = None  # of that, or of the rules that these build on
    by_players: dict[int, "Draft"] = field(default_factory=dict)  # whole drafts, for the counts that have a section
    named: list[str] = field(default_factory=list)  # the texts of the .py files that its layers name
    left_out: dict[str, dict[str, Any]] = field(default_factory=dict)  # by the rules that these build on

    @property
    def key(self) -> str:
        return self.data.get("game", self.game.key)

    def merge(self, layer: dict[str, Any], origin: str) -> None:
        """Lay keys over those already there. Keys and card names match in any letter case."""
        for draft in (self, *self.by_players.values()):
            draft._merge(draft.data, layer, (), origin)

    def merge_for(self, players: int, layer: dict[str, Any], origin: str) -> None:
        """For one number of players alone."""
        if players not in self.by_players:
            self.by_players[players] = replace(self, data=deepcopy(self.data), origins={**self.origins}, by_players={})
        self.by_players[players].merge(layer, origin)

    def set_deck(self, deck: Deck) -> None:
        file = deck.layout.file if deck.layout else None
        self.deck_file = (str(file.path.absolute()), file.sheet, file.encoding) if file else None
        for draft in (self, *self.by_players.values()):
            draft.data["cards"], draft.deck = {}, deck
            draft.data |= {key: self.data[key] for key in OF_A_TEXT if key in self.data}
        for name, card in deck.cards.items():
            self.merge({"cards": {name: card}}, deck.place(deck.lines[name]))
        self.merge({"cards": {}}, deck.source)

    def _merge(self, target: dict[str, Any], layer: dict[str, Any], parent: Key, origin: str) -> None:
        are_cards = parent == ("cards",)
        existing, seen = {name.casefold(): name for name in target}, set()
        for typed, value in layer.items():
            name = existing.setdefault(typed.strip().casefold(), typed.strip()) if are_cards else key_spelling(typed)
            name = rule_spelling(name) if parent == (SECTION,) else name
            key = (*parent, name)
            if name in seen:
                raise InputError(f"{origin}: {'.'.join(key)} is given twice.")
            seen.add(name)
            if isinstance(value, dict) and len(key) < _DEEPEST:
                if isinstance(target.get(name), list):
                    target[name] = {str(seat): number for seat, number in enumerate(target[name], 1)}
                if not isinstance(target.get(name), dict):
                    target[name] = {}
                self._merge(target[name], value, key, origin)
            elif key in (("rules",), ("cards",), ("track",)) or are_cards:
                raise InputError(f"{origin}: {'.'.join(key)} must be a table of keys, not {quoted(value)}.")
            else:
                target[name] = value
            self.origins.pop(key, None)
            self.origins[key] = origin

    @property
    def symbols(self) -> str:
        """Those of a house rule that is switched off may stay on the map, where they count as plain road."""
        with self._naming_the_file():
            rules = house_rules_of(self.game, self.data[SECTION]).values()
        return required(self.game.board).symbols + "".join(symbol for rule in rules for symbol in rule.declared.symbols)

    def set_grid(self, grid: Grid) -> None:
        for draft in (self, *self.by_players.values()):
            draft.grid = grid
        self.merge({"track": {"map": grid.text}}, grid.source)

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except RulesProblem as problem:
            if problem.cell and self.grid:
                raise InputError(f"{self.grid.place(*problem.cell)}: {problem.message}") from None
            nearest = (problem.key[:depth] for depth in range(len(problem.key), 0, -1))
            blamed = {next((key for key in nearest if key in self.origins), None), problem.versus}
            origin = next((self.origins[key] for key in reversed(self.origins) if key in blamed), self.source)
            raise InputError(f"{origin}: {'.'.join(problem.key)[:MAX_NAME]} {problem.message}") from None

    def finish(self) -> tuple[Rules, list[str]]:
        """The checked rules for the number of players that is set, and warnings about them."""
        drafts: dict[int | None, Draft] = {None: self}
        drafts.update(sorted(self.by_players.items()))
        whole = {name for draft in drafts.values() for name, card in draft.data["cards"].items() if len(card) > 1}
        versions = {}
        for players, draft in drafts.items():
            # A count may be set for a card that only another number of players has.
            cards = {name: card for name, card in draft.data["cards"].items() if len(card) > 1 or name not in whole}
            data = draft.data | {"cards": cards, "name": self.data.get("name")}
            with draft._naming_the_file():
                versions[players] = replace(draft, left_out=self.left_out, data=data)._validate()
        chosen = versions[None].players if versions[None].players in versions else None
        rules = versions[chosen].model_copy()
        rules._by_players = versions if self.by_players else {}
        rules._deck_file = self.deck_file
        with drafts[chosen]._naming_the_file():
            check_deck(rules)
            warnings = self.game.check(rules)
            check_series(rules)
            return rules, warnings

    def _cards_in_play(self, deck: dict[str, Any]) -> dict[str, Any]:
        cards = {}
        for name, card in deck.items():
            if not 0 < len(name) <= MAX_NAME:
                raise RulesProblem(("cards", name), f"needs a name of 1 to {MAX_NAME} characters.")
            if set(card) == {"count"} and self.deck and name in self.deck.cards:
                needed = (key for key, each in card_model(self.game).model_fields.items() if each.is_required())
                message = f"has only a count. A sheet replaces the whole deck, so it must give the {[*needed][-1]} too."
                raise RulesProblem(("cards", name), f"{message} To change only counts, put them under [cards].")
            if set(card) == {"count"}:
                hint = suggest(name, (other for other, keys in deck.items() if len(keys) > 1))
                raise RulesProblem(("cards", name), f"is no known card, and has only a count. {hint}")
            with suppress(ValueError):  # The schema reports it.
                if to_whole(card.get("count"), 0, MAX_CARDS) == 0:
                    continue
            cards[name] = card
        return cards

    def _validate(self) -> Rules:
        known = keys_at(self.game, ())
        data = {name: value for name, value in self.data.items() if value != {} or name in known}
        own = {name: data.pop(name) for name in OF_A_TEXT if name in data and self.game.own_text}
        for name in data:
            if name not in known:
                in_rules = name in keys_at(self.game, ("rules",))
                hint = f"Did you mean 'rules.{name}'?" if in_rules else suggest(name, known)
                raise RulesProblem((name,), f"is not a known key. {hint}")
        house_rules = house_rules_of(self.game, self.data[SECTION])
        deck, aside = with_their_cards(self.data["cards"], house_rules, self.game.schema.house_card)
        if self.game.board and (stray := set(data["track"].get("map", "")) - {*self.symbols, " ", "\n"}):
            raise RulesProblem(("track", "map"), f"has the symbol {min(stray)!r}, which no house rule declares.")
        try:
            if own:
                return self.game.schema.model_validate(data | own)
            cards = self._cards_in_play(deck)
            left_out = {name: card for name, card in (self.left_out | deck).items() if name not in cards}
            resolved = {"cards": cards, SECTION: house_rules, "set_aside": aside, "left_out": left_out}
            return self.game.schema.model_validate({"game": self.game.key, **data, **resolved})
        except ValidationError as invalid:
            error = first_fault(invalid)
            key = tuple(map(str, error["loc"]))
            known = keys_at(self.game, key[:-1]) if error["type"] == "extra_forbidden" else []
            raise RulesProblem(key, fault_in_words(error, known)) from None
