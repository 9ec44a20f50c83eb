"""Find the slips in a rule's code that would compile and play, and give a wrong answer."""

import ast
import functools
import re
from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from sim.common.errors import quoted, suggest
from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.schema import Declaration
from sim.house_rules.declaration import declared_in
from sim.house_rules.hooks.state import When
from sim.house_rules.tracing import Call, Trace, traced
from sim.house_rules.values import Text

_FIELDS = ("car", "other", "card", "other_card", "origin", "space", "heading", "number", "dv", "acts")
_BLANKS = ("car", "cart", "card", "space", "number")
_NUMBERS_OF_SAY = ("first", "second", "third")


class Slip(NamedTuple):
    line: int
    message: str


class _Reading(NamedTuple):
    """What a rule's code shows without the rest of the rules."""

    slips: list[Slip]
    cards: list[Text]
    counters: list[Text]  # and symbols


def _fields_heard(game: Game, declared: Declaration) -> dict[When, set[str]]:
    moments = [*declared.moments, When.OPTION.name] if declared.decisions else declared.moments
    fields = {When[name]: set(required(game.house_rules).moment_fields[When[name]].split()) for name in moments}
    for decision in (
        required(game.house_rules).option_fields if When.OPTION.name in declared.moments else declared.decisions
    ):
        fields[When.OPTION].update(required(game.house_rules).option_fields.get(decision, "").split())
    if When.PLAY_BEGINS in fields and "play_from" in declared.calls:
        fields[When.PLAY_BEGINS].add("card")
    return fields


def _field_slips(traces: Mapping[When, Trace], fields: Mapping[When, set[str]]) -> Iterator[Slip]:
    def lacking(when: When, field: str) -> str:
        has = ", ".join([*(each for each in _FIELDS if each in fields[when]), "round", "when"])
        moment = "the OPTION that it hears" if when == When.OPTION else when.name
        return f"There is no now.{field} at {moment}, where now has only {has} and by_rule."

    if all(trace.is_whole for trace in traces.values()):
        for read in {read for trace in traces.values() for read in trace.reads}:
            line, _, field = read
            moments = [when for when, trace in traces.items() if read in trace.reads]
            if field in _FIELDS and not any(field in fields[when] for when in moments):
                yield Slip(line, f"{lacking(moments[0], field)} Use one of those, or a moment that has it.")
    for when, trace in traces.items():
        for missing in trace.misuses:
            if others := [other.name for other in fields if missing.field in fields[other]]:
                remedy = f"Use it only under: if now.when == When.{others[0]}:"
                yield Slip(missing.line, f"{lacking(when, missing.field)} {remedy}")


def _texts_given(call: Call, index: int, keyword: str) -> list[Text]:
    value = call.arguments[index] if index < len(call.arguments) else call.keywords.get(keyword, ())
    return [each for each in value if isinstance(each, Text)]


def _blank_slip(call: Call, words: str) -> str | None:
    blanks = re.findall(r"\{([^{}]*)\}", words)
    if blanks and call.name == "agrees":
        return (
            f"agrees cannot fill in {{{blanks[0]}}}, as its answer is only yes or no. "
            "Write its words without blanks, and tell the rest with say."
        )
    if unknown := [blank for blank in blanks if blank not in _BLANKS]:
        return (
            f"{call.name} cannot fill in {{{unknown[0]}}}. The blanks are {{car}}, {{card}}, {{space}} and {{number}}."
        )
    if call.name == "choose":
        if len({"car" if blank == "cart" else blank for blank in blanks}) > 1:
            return "choose fills every blank with its one answer. Keep only the blank that the answer stands for."
        return None
    numbers = len(call.arguments[2:]) + sum(key in call.keywords for key in _NUMBERS_OF_SAY)
    if len(blanks) > numbers:
        return (
            f"say has no number for {{{blanks[numbers]}}} in {quoted(words)}. "
            'Give one for each blank, up to three, as in say(race, "{car} drops {card}", now.car, now.card).'
        )
    return None


def _blank_slips(calls: list[Call]) -> Iterator[Slip]:
    for call in calls:
        if call.name in ("say", "agrees", "choose"):
            for words in _texts_given(call, 1 if call.name == "say" else 2, "words"):
                if message := _blank_slip(call, words.text):
                    yield Slip(call.line, message)


@functools.lru_cache(maxsize=256)
def _read(game: Game, source: str, values: tuple[tuple[str, Any], ...]) -> _Reading:
    declared, tree = declared_in(source), ast.parse(source)
    fields, verbs = (
        _fields_heard(game, declared),
        import_module(f"sim.house_rules.{declared.game.replace('-', '_')}").__all__,
    )
    traces = {
        when: traced(tree, declared.function, when, set(_FIELDS) - present, dict(values), verbs)
        for when, present in fields.items()
    }
    calls = [call for trace in traces.values() for call in trace.calls]

    def names_in(*verbs: str) -> list[Text]:
        return list({text for call in calls if call.name in verbs for text in _texts_given(call, 1, "name")})

    slips = [*_field_slips(traces, fields), *_blank_slips(calls)]
    return _Reading(slips, names_in("card_named"), names_in("count", "set_count", "find_symbol"))


def _unknown(texts: list[Text], known: Collection[str]) -> list[Text]:
    keys = {name.strip().casefold() for name in known}
    return [text for text in texts if text.key not in keys]


def _naming(text: Text) -> str:
    return f"The parameter {text.parameter} is {quoted(text.text)}, which" if text.parameter else quoted(text.text)


def first_slip(
    game: Game,
    source: str,
    values: Mapping[str, Any],
    deck: Collection[str],
    other_cards: Collection[str],
    counters: Collection[str],
) -> Slip | None:
    """`other_cards` may be named though they are not in the deck. `counters` has the names of symbols too."""
    reading = _read(game, source, tuple(values.items()))
    slips = list(reading.slips)
    for text in _unknown(reading.cards, [*deck, *other_cards, ""]):  # An empty text is a way to say "no card".
        remedy = "If it is left out on purpose, list it under [cards] with count = 0."
        slips.append(Slip(text.line, f"{_naming(text)} is no card of this deck. {suggest(text.text, deck)} {remedy}"))
    for text in _unknown(reading.counters, counters):
        remedy = suggest(text.text, counters) if counters else f"Declare it, as in counters=[{quoted(text.text)}]."
        slips.append(Slip(text.line, f"{_naming(text)} is no counter or symbol that a house rule declares. {remedy}"))
    return min(slips, default=None)
