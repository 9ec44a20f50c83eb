"""How a game's rules differ from the usual ones, in words for somebody who has never seen a rules file."""

import re
from collections.abc import Iterator

from reports.games.registry import cards_in_words
from reports.words import lower_first, upper_first
from sim.common.errors import setting
from sim.common.words import listed
from sim.engine.schema import PLAYERS, HouseRule, Rules
from sim.rules.differences import differences
from sim.rules.loading import original_of

_LONGEST_NAME = 5  # words of a setting's comment, for it to stand in for the key
_YES_OR_NO = {"true": "yes", "false": "no"}
_BY_SEAT = ", by seat"
_OF_A_SERIES = {
    "races": "A championship of {} races.",
    "points": "Points by place: {}.",
    "order": "The order of play from race to race: {}.",
    "grid": "The starts from race to race: {}.",
}


def _sentence(text: str) -> str:
    return f"{upper_first(text).removesuffix('.')}."


def _value(text: str) -> str:
    return _YES_OR_NO.get(text, text.strip('"'))


def _house_rule(name: str, rule: HouseRule) -> str:
    """A rule's own words describe its usual values, so any other is spelt out."""
    sentences = [f"House rule {name}: {_sentence(rule.declared.about or 'its file does not describe it')}"]
    for key, parameter in rule.declared.parameters.items():
        value, about = rule.values[key], lower_first(parameter.about).removesuffix(".")
        if value != parameter.default:
            named = key.replace("_", " ") + (f" ({about})" if about else "")
            sentences.append(f"Here {named} is {_value(setting(value))}, not {_value(setting(parameter.default))}.")
    return " ".join(sentences)


def _setting(rules: Rules, difference: str) -> str:
    key, _, values = difference.partition(": ")
    old, _, new = values.partition(" → ")
    name = key.removeprefix("rules.")
    if of_series := [words for part, words in _OF_A_SERIES.items() if rules.series_keys.get(part) == name]:
        return of_series[0].format(_value(new))
    about = "" if key == PLAYERS else rules.about(name)  # That one only gives its limits.
    if about.startswith(f"{new}: "):  # A flag's comment says what its unusual value does.
        return _sentence(about.removeprefix(f"{new}: "))
    about = re.sub(r"(: \{|, as in ).*", "", about).removesuffix(".")  # The rest shows how to write it in a file.
    if about.endswith(_BY_SEAT) and new.startswith("seat "):
        return about.removesuffix(_BY_SEAT) + ": " + re.sub(r"(seat \d+): (-?\d+)", r"\2 for \1", new) + "."
    change = f"{_value(new)}, instead of {_value(old)}."
    if 0 < len(about.split()) <= _LONGEST_NAME:
        return f"{upper_first(about)}: {change}"
    return f"{upper_first(name.replace('_', ' '))}: {change}" + (f" {_sentence(about)}" if about else "")


def _cards(original: Rules, rules: Rules) -> Iterator[str]:
    in_words, recounted = cards_in_words(rules), []
    deck = {name: card for name, card in rules.cards.items() if card.count}
    for name, card in deck.items():
        usual, does = original.cards.get(name), f" {_sentence(in_words[name])}" if in_words[name] else ""
        if usual is None:
            yield f"New card: {name}, {card.count} in the deck.{does}"
            continue
        if usual.model_dump(exclude={"count"}) != card.model_dump(exclude={"count"}):
            yield f"Changed card: {name}.{does}"
        if usual.count != card.count:
            recounted.append(f"{card.count} of {name} instead of {usual.count}")
    if recounted:
        yield f"The deck has {listed(recounted)}."
    if removed := [name for name, card in original.cards.items() if card.count and name not in deck]:
        yield f"The deck has no {listed(removed, 'or')}."


def changes_in_words(rules: Rules) -> list[str]:
    """House rules first, then settings, cards and the board."""
    original = original_of(rules)
    lines = [_house_rule(name, rule) for name, rule in rules.in_force.items()]
    lines += [_setting(rules, each) for each in differences(original, rules) if each.startswith("rules.")]
    lines += _cards(original, rules)
    return lines + (["The board is not the usual one."] if rules.bare_map != original.bare_map else [])
