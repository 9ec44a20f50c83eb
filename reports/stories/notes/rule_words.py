"""Keys, and changes to them, in words for people who will never see a rules file."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reports.games.registry import cards_in_words
from reports.words import lower_first, upper_first
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.results.result import Result
from sim.rules.differences import EDITED
from sim.rules.draft import card_model

Cards = Mapping[str, Mapping[str, object]]  # the keys of each, by name
# A setting's description goes on to say how it is written in a file.
_SYNTAX = re.compile(r'(, by seat)?(: \{|, as in |, or "none").*?(?:\.(?= [A-Z])|\.$)|\s*With \[\].*')
_ARROW, _REORDERED = " → ", "listed in another order"
_VALUES = {"true": "yes", "false": "no", '""': "none"}


class Told(NamedTuple):
    name: str
    text: str


def _named(key: str) -> str:
    return upper_first(key.replace("_", " "))


def _sentence(text: str) -> str:
    return upper_first(text) + ("" if not text or text.endswith((".", "!", "?", "。")) else ".")


def _value(shown: str) -> str:
    return re.sub(r"seat (\d+): (\d+)", r"\2 for seat \1", _VALUES.get(shown) or shown.strip('"'))


def _now_and_before(change: str) -> str:
    before, _, after = change.partition(_ARROW)
    return f"{_value(after)} (was {_value(before)})"


def _about_setting(rules: Rules, key: str) -> str:
    if key == "players":
        return "The number of players."
    return rules.about(key) if rules.has_own_cards else _SYNTAX.sub(".", rules.about(key)).replace("..", ".")


def _about_house_rule(result: Result, name: str) -> tuple[str, Mapping[str, str]]:
    """With what each of its parameters means. An older run has those only for the baseline's rules."""
    if rule := result.setup.rules.house_rules.get(name):
        return rule.declared.about, {key: each.about for key, each in rule.declared.parameters.items()}
    use = next((each for each in result.house_rules if each["name"] == name), None)
    return (use["about"], use.get("parameters", {})) if use else ("", {})


def meaning_of(result: Result, key: str) -> str:
    """Of a key such as rules.head_start.4, as a sentence. It is empty if the game does not say."""
    rules, (section, _, rest) = result.setup.rules, key.partition(".")
    if section == "cards":
        card, _, column = rest.rpartition(".")
        return f"The copies of {card} in the deck." if column == "count" else f"The card {card}'s {column}."
    name, _, part = rest.partition(".")
    if section == "house_rules":
        about, parameters = _about_house_rule(result, name)
        own = parameters.get(part)
        return f"{_sentence(about)} {_named(part)}: {own}.".lstrip() if own else _sentence(about)
    about = _sentence(_about_setting(rules, name)) if section == "rules" else ""
    return f"{about.removesuffix('.')}, for seat {part}." if about and part.isdecimal() else about


def _of_setting(rules: Rules, key: str, change: str) -> Told:
    about, after = _about_setting(rules, key), change.partition(_ARROW)[2]
    if flag := re.fullmatch(r"(true|false): (.*)", about):
        return Told(_named(key), _sentence(flag[2]) if flag[1] == after else f"It is no longer so that {flag[2]}")
    return Told(_named(key), f"{_sentence(about)} Now {_now_and_before(change)}.".lstrip())


def _parameter(name: str, meanings: Mapping[str, str], value: str) -> str:
    return f"{_named(name)}{f' ({meanings[name]})' if meanings.get(name) else ''}: {value}."


def _of_house_rule(result: Result, key: str, change: str) -> Told | None:
    name, _, parameter = key.partition(".")
    about, meanings = _about_house_rule(result, name)
    if parameter == "worth_scale":  # It is a hint to the programs, and no rule.
        return None
    if parameter:
        return Told(_named(name), f"{_sentence(about)} {_parameter(parameter, meanings, _now_and_before(change))}")
    if change == "off":
        return Told(_named(name), f"This house rule is dropped: {lower_first(_sentence(about))}".removesuffix(": "))
    if change == "edited":
        return Told(_named(name), f"This house rule is rewritten; ask the designer how. It was: {_sentence(about)}")
    values = re.findall(r'(\w+) = ("(?:[^"\\]|\\.)*"|[^,)]*)', change)
    numbers = [_parameter(each, meanings, _value(value)) for each, value in values if each != "worth_scale"]
    return Told(_named(name), " ".join([_sentence(about) or "A house rule with no description.", *numbers]))


def _of_new_card(result: Result, name: str, added: Cards) -> str:
    rules = result.setup.rules
    card = card_model(result.setup.game)(**added[name]) if name in added else rules.cards.get(name)
    if card is None:
        return "A new card."
    words = cards_in_words(rules.model_copy(update={"cards": {name: card}}))[name]
    return f"Add {counted(card.model_dump()['count'], 'card')} to the deck. {_sentence(words)}".rstrip()


def _of_card(result: Result, line: str, added: Cards) -> Told:
    """A card's name may hold any sign, so the line is read from its end."""
    name, _, change = line.rpartition(": ")
    if change in ("added", "removed"):
        return Told(name, _of_new_card(result, name, added) if change == "added" else "Take it out of the deck.")
    names = sorted(result.setup.rules.cards, key=len, reverse=True)
    name = next((each for each in names if line.startswith(f"{each}.")), line.partition(".")[0])
    column, _, change = line.removeprefix(f"{name}.").partition(": ")
    return Told(name, f"{'Copies in the deck' if column == 'count' else _named(column)}: {_now_and_before(change)}.")


def _of_line(result: Result, line: str, added: Cards) -> Told | None:
    key, _, change = line.partition(": ")
    section, _, key = key.partition(".")
    if line == EDITED:
        return Told("The rules", "The game's own rules are rewritten; ask the designer how.")
    if line == f"cards: {_REORDERED}":  # A shuffled deck has no order.
        return None
    if line == f"house_rules: {_REORDERED}":
        return Told("House rules", "They take effect in another order.")
    if section == "track":
        is_other = change == "another map"
        return Told("The board", "Play on the new board." if is_other else "The house rules' marks have new places.")
    if section == "cards":
        return _of_card(result, line.removeprefix("cards."), added)
    return _of_setting(result.setup.rules, key, change) if section == "rules" else _of_house_rule(result, key, change)


def changes_in_words(result: Result, lines: Iterable[str], added: Cards) -> list[Told]:
    """From the lines of `differences`. All that changes on one card, or in one house rule, is told together."""
    texts: dict[str, list[str]] = {}
    for name, text in filter(None, (_of_line(result, line, added) for line in lines)):
        texts.setdefault(name, []).append(text)
    return [Told(name, " ".join(parts).strip()) for name, parts in texts.items()]
