"""Refuse a rule whose code would compile and play, and give a wrong answer.

Only new games are refused, so that stored ones still replay.
"""

import functools
import re
import tomllib
from collections.abc import Iterator, Mapping
from importlib import import_module

from sim.common.errors import InputError, quoted, suggest
from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.house_rules.catalogue import shipped
from sim.house_rules.hooks.state import PITS_NAME, When
from sim.house_rules.source.declaration import declared_in
from sim.house_rules.source.tracing import Trace
from sim.house_rules.source.values import Text
from sim.jit.bits import name_code

Slip = tuple[int, str]  # its line and its message
_FIELDS = ("car", "other", "card", "other_card", "origin", "space", "heading", "number", "dv", "acts")
_CHOOSING = ("choose", "choose_secretly")
_BLANKS = ("car", "cart", "card", "space", "number")


def _fields_by_moment(game: Game, source: str) -> dict[When, set[str]]:
    part, declared = required(game.house_rules), declared_in(source)
    moments = [*declared.moments, When.OPTION.name] if declared.decisions else declared.moments
    fields = {When[name]: set(part.moment_fields[When[name]].split()) for name in moments}
    for decision in part.option_fields if When.OPTION.name in declared.moments else declared.decisions:
        fields[When.OPTION].update(part.option_fields.get(decision, "").split())
    if When.PLAY_BEGINS in fields and "play_from" in declared.calls:
        fields[When.PLAY_BEGINS].add("card")
    return fields


@functools.lru_cache(maxsize=256)
def _traces(game: Game, source: str, params: tuple[tuple[str, float | str], ...]) -> dict[When, Trace]:
    verbs = import_module(f"sim.house_rules.{game.key.replace('-', '_')}").__all__
    fields = _fields_by_moment(game, source)
    return {when: Trace(source, dict(params), verbs, when, set(_FIELDS) - fields[when]) for when in fields}


def _field_slips(traces: Mapping[When, Trace], fields: Mapping[When, set[str]]) -> Iterator[Slip]:
    def lacking(when: When, field: str) -> str:
        has = ", ".join([*(each for each in _FIELDS if each in fields[when]), "round", "when"])
        moment = "the OPTION that it is called for" if when == When.OPTION else when.name
        return f"There is no now.{field} at {moment}, where now has only {has} and by_rule."

    if all(trace.is_whole for trace in traces.values()):
        for line, column, field in {read for trace in traces.values() for read in trace.reads}:
            moments = [when for when, trace in traces.items() if (line, column, field) in trace.reads]
            if field in _FIELDS and not any(field in fields[when] for when in moments):
                yield line, f"{lacking(moments[0], field)} Use one of those, or a moment that has it."
    for when, trace in traces.items():
        for missing in trace.misuses:
            if others := [other.name for other in fields if missing.field in fields[other]]:
                remedy = f"Use it only under: if now.when == When.{others[0]}:"
                yield missing.line, f"{lacking(when, missing.field)} {remedy}"


def _blank_slip(verb: str, words: str, numbers: int) -> str | None:
    blanks = re.findall(r"\{([^{}]*)\}", words)
    if blanks and verb == "agrees":
        return (
            f"agrees cannot fill in {{{blanks[0]}}}, as its answer is only yes or no. "
            "Write its words without blanks, and tell the rest with say."
        )
    if unknown := [blank for blank in blanks if blank not in _BLANKS]:
        return f"{verb} cannot fill in {{{unknown[0]}}}. The blanks are {{car}}, {{card}}, {{space}} and {{number}}."
    if verb in _CHOOSING and len({"car" if blank == "cart" else blank for blank in blanks}) > 1:
        return f"{verb} fills every blank with its one answer. Keep only the blank that the answer stands for."
    if verb == "say" and len(blanks) > numbers:
        return (
            f"say has no number for {{{blanks[numbers]}}} in {quoted(words)}. "
            'Give one for each blank, up to three, as in say(race, "{car} drops {card}", now.car, now.card).'
        )
    return None


def _naming(text: Text) -> str:
    return f"The parameter {text.parameter} is {quoted(text.text)}, which" if text.parameter else quoted(text.text)


def _text_slips(traces: Mapping[When, Trace], rules: Rules) -> Iterator[Slip]:
    # A rule may look for what another rule brings, or for a card of another number of players, and find none.
    versions = [rules, *rules.by_players.values()]
    declared = [rule.declared for version in versions for rule in version.house_rules.values()]
    counters = list(dict.fromkeys(name for each in declared for name in (*each.counters, *each.symbols.values())))
    goals = [PITS_NAME, *(name for each in declared for name in each.symbols.values())]
    cards = ["", *(name for version in versions for name in (*version.cards, *version.left_out))]  # "" is no card.
    cards += [name for each in (*declared, *map(declared_in, shipped(rules.game).values())) for name in each.cards]
    for verb, text, line, arguments in {use for trace in traces.values() for use in trace.texts}:
        code = name_code(text.text)
        if verb in ("say", "agrees", *_CHOOSING) and (message := _blank_slip(verb, text.text, max(arguments - 2, 0))):
            yield line, message
        elif verb == "card_named" and code not in map(name_code, cards):
            remedy = "If it is left out on purpose, list it under [cards] with count = 0."
            yield text.line, f"{_naming(text)} is no card of this deck. {suggest(text.text, rules.cards)} {remedy}"
        elif verb in ("count", "set_count", "find_symbol") and code not in map(name_code, counters):
            remedy = suggest(text.text, counters) if counters else f"Declare it, as in counters=[{quoted(text.text)}]."
            yield text.line, f"{_naming(text)} is no counter or symbol that a house rule declares. {remedy}"
        elif verb == "must_visit" and code not in map(name_code, goals):
            remedy = suggest(text.text, goals)
            yield text.line, f"{_naming(text)} is neither the pits nor a symbol that a house rule declares. {remedy}"


def refuse_slips(game: Game, rules: Rules) -> None:
    for name, rule in rules.in_force.items():
        traces = _traces(game, rule.source, tuple(rule.values.items()))
        if slips := [*_field_slips(traces, _fields_by_moment(game, rule.source)), *_text_slips(traces, rules)]:
            line, message = min(slips)
            raise InputError(f"{rule.file or f'The house rule {name}'}, line {line}: {message}")


def left_out_of(game: Game, rules: Rules) -> dict[str, dict[str, object]]:
    """Stored rules do not list their cards with a count of 0, so any built-in card that they lack counts as one."""
    if not rules.is_stored or game.own_text:
        return rules.left_out
    built_in = tomllib.loads(game.built_in.read_text("utf-8")).get("cards", {})
    return {name: keys | {"count": 0} for name, keys in built_in.items() if name not in rules.cards}


def for_new_games(game: Game, rules: Rules) -> Rules:
    """Other rules than stored ones were checked as they were loaded."""
    if rules.is_stored:
        rules = rules.model_copy(update={"is_stored": False, "left_out": left_out_of(game, rules)})
        refuse_slips(game, rules)
    return rules
