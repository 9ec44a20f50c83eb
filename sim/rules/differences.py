"""How one set of rules differs from another, and how much of it is the built-in reconstruction."""

import json
from collections.abc import Mapping

from sim.engine.schema import Rules
from sim.engine.series_keys import SeriesSettings
from sim.games.registry import is_own
from sim.house_rules.catalogue import imitates_shipped
from sim.rules.loading import original_of

EDITED = "the game's text: edited"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ("-" if value and isinstance(value[0], int) else "+").join(map(str, value)) or "the usual"
    if isinstance(value, dict):
        return ", ".join(f"seat {seat}: {number}" for seat, number in value.items()) or "none"
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def _changes(section: str, old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    pairs = {key: (old.get(key), new.get(key)) for key in {**new, **old}}
    return [f"{section}.{key}: {_shown(a)} → {_shown(b)}" for key, (a, b) in pairs.items() if a != b]


def _of_house_rules(before: Rules, after: Rules) -> list[str]:
    old, new = before.in_force, after.in_force
    lines = [f"house_rules.{name}: off" for name in old if name not in new]
    for name, rule in new.items():
        if name in old and old[name].worth_scale != rule.worth_scale:
            lines.append(f"house_rules.{name}.worth_scale: {old[name].worth_scale:g} → {rule.worth_scale:g}")
        if name not in old:
            given = rule.values | ({"worth_scale": rule.worth_scale} if rule.worth_scale != 1 else {})
            values = ", ".join(f"{key} = {_shown(value)}" for key, value in given.items())
            own = ", but not the shipped rule of that name" if imitates_shipped(after.game, name, rule.source) else ""
            lines.append(f"house_rules.{name}: on{own}" + (f" ({values})" if values else ""))
        elif old[name].declared.digest != rule.declared.digest:
            lines.append(f"house_rules.{name}: edited")
        else:
            lines += _changes(f"house_rules.{name}", old[name].values, rule.values)
    if [name for name in old if name in new] != [name for name in new if name in old]:
        lines.append("house_rules: listed in another order")
    return lines


def _settings(rules: Rules) -> dict[str, object]:
    """The rules of a designer's game hold those of a series only while they are in use."""
    usual = SeriesSettings().model_dump()
    unused = {name: usual[key] for key, name in rules.series_keys.items() if not hasattr(rules.house, name)}
    return rules.house.model_dump() | unused


def differences(before: Rules, after: Rules) -> list[str]:
    """One line for each key that differs."""
    lines = _changes("rules", _settings(before), _settings(after))
    for name in {**before.cards, **after.cards}:
        if name not in after.cards:
            lines.append(f"cards.{name}: removed")
        elif name not in before.cards:
            lines.append(f"cards.{name}: added")
        else:
            lines += _changes(f"cards.{name}", before.cards[name].model_dump(), after.cards[name].model_dump())
    if before.cards == after.cards and list(before.cards) != list(after.cards):
        lines.append("cards: listed in another order")
    if before.track != after.track:
        change = "another map" if before.bare_map != after.bare_map else "symbols of house rules placed"
        lines.append(f"track: {change}")
    is_edited = before.as_played().get("source") != after.as_played().get("source") if is_own(before.game) else False
    return ([EDITED] if is_edited else _of_house_rules(before, after)) + lines


def is_reconstructed_board(rules: Rules) -> bool:
    return rules.bare_map == original_of(rules).track.map


def provenance(rules: Rules) -> str:
    """A sentence on whose board and deck a result rests on, if the game has them."""
    if not (rules.cards and rules.track.map):
        return ""
    original = original_of(rules)
    kept = sum(rules.cards.get(name) == card for name, card in original.cards.items())
    board = "the built-in reconstruction" if is_reconstructed_board(rules) else "not the built-in one"
    if rules.cards == original.cards:
        deck = "the built-in reconstruction"
    else:
        deck = "the built-in reconstruction with changes" if 2 * kept > len(original.cards) else "not the built-in one"
    if board == deck:
        sentence = f"The board and the deck are {board}{'s' if board.endswith('one') else ''}"
    else:
        sentence = f"The board is {board} and the deck is {deck}"
    return sentence + (": the rulebook prints neither, so your box may differ." if "recon" in sentence else ".")


def undone(baseline: Rules, variant: Rules) -> list[str]:
    """The baseline's own changes that a variant drops beside making others, as when both extend the built-in rules."""
    original, lines = original_of(baseline), differences(baseline, variant)
    own, kept = ({line.partition(":")[0] for line in differences(original, each)} for each in (baseline, variant))
    dropped = [line for line in lines if line.partition(":")[0] in own - kept]
    if EDITED in lines and baseline.game == variant.game and not variant.file.endswith(".py"):
        return [EDITED, *dropped]  # A saved rules file holds the game's text as it was then.
    return dropped if len(dropped) < len(lines) else []
