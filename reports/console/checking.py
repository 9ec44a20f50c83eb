"""Show what was understood of a rules file or a position."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from reports.charts.chart import Chart, chart
from reports.console.house_rules import described, say_house_rules
from reports.console.scenes import print_scene
from reports.console.supervisor import plug_ins_aside
from reports.console.terminal import console, print_table, say
from reports.games.registry import board_of
from reports.games.text_board import KEY
from sim.common.errors import InputError, setting
from sim.common.files import write_file
from sim.common.words import counted
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import GAME_KEYS, game_named, pieces_class
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.files import Situation, is_position_file, read_position
from sim.positions.scene import scene_of
from sim.positions.stepper import Stepper
from sim.rules.decks import Deck
from sim.rules.differences import differences, provenance
from sim.rules.loading import built_in_rules, load_rules, load_with_deck
from sim.runs.folder import RunFolder, new_folder_under
from sim.studies.tools.options import NEW_FOLDER
from strategies.lookup import find_all

_TRIAL_GAMES = 40
log = logging.getLogger("insidelane")


def _by_players(rules: Rules) -> dict[str, list[str]]:
    """What each section such as [players.3.rules] changes. One that cannot be played is refused."""
    versions = rules.by_players
    for count in filter(None, versions):
        load_rules(rules, {"rules.players": count})
    return {str(count): differences(versions[None], versions[count]) for count in versions if count}


def _reading(deck: Deck) -> dict[str, Any]:
    return {
        "source": deck.source,
        "columns": [{"heading": heading, "read_as": key} for heading, key in deck.columns],
        "passed_over": [{"line": line, "text": text, "read_as": what} for line, text, what in deck.passed_over],
    }


def findings(rules: Rules, deck: Deck | None, warnings: Sequence[str]) -> dict[str, Any]:
    return {
        **rules.as_dict(),
        "deck_size": sum(card.count for card in rules.cards.values()),
        "starts": rules.starts,
        "shortest_route": required(game_named(rules.game).progress).route(rules),
        "differences": differences(built_in_rules(rules.game), rules),
        "by_players": _by_players(rules),
        "warnings": [*dict.fromkeys(warnings), *game_named(rules.game).remarks(rules)],
        "deck_sheet": deck and _reading(deck),
    }


def _draw(rules: Rules, out: Path | None, picture: Chart) -> Path:
    from reports.charts.style import png

    if out and (out.is_file() or not RunFolder(out).is_empty):
        raise InputError(f"{out} is not an empty folder and is never overwritten. Give a new --out.")
    path = (out or new_folder_under(NEW_FOLDER.parent, f"{rules.game}-check")) / "board.png"
    write_file(path, png(replace(picture, guide=board_of(rules).note, note=provenance(rules)).draw()))
    return path


def _present_position(situation: Situation, folder: Path | None, picture: bool, as_json: bool) -> None:
    rules, scene = situation.rules, scene_of(Stepper(situation.rules), situation)
    board = chart(
        "board",
        rules.name,
        "position.draw_position",
        rules=rules,
        cars=scene.cars,
        marks=scene.marks(),
        symbols=scene.symbols,
    )
    drawn = _draw(rules, folder, board) if picture else None
    if as_json:
        shown = {key: value for key, value in scene.view.items() if key not in ("deciding", "target")}
        found = {"game": rules.game, **shown, "seat": scene.seat + 1, "so_far": scene.so_far, "options": scene.deeds}
        print(json.dumps({**found, "picture": drawn and str(drawn)}, indent=1))
        return
    out = console()
    say(out, f"This position of {rules.name}, with {counted(rules.players, 'player')}, can be played.\n", "bold")
    print_scene(out, rules, scene, with_discards=True)
    if not scene.deeds:
        say(out, "No decision is pending: a draw, a roll, a hand that is not given or the end of the game comes first.")
    say(out, f"{KEY} {provenance(rules)}", "dim")
    if drawn:
        say(out, f"\nThe position, to hold against yours: {drawn}")


def present_check(source: str, settings: Sequence[str], folder: Path | None, picture: bool, as_json: bool) -> None:
    if source.lower() not in GAME_KEYS and is_position_file(Path(source)):
        _present_position(read_position(source, settings), folder, picture, as_json)
    else:
        log.addHandler(heard := BufferingHandler(capacity=10**6))
        try:
            rules, deck = load_with_deck(source, settings)
        finally:
            log.removeHandler(heard)
        warnings = [record.getMessage() for record in heard.buffer if record.levelno >= logging.WARNING]
        _present_rules(rules, findings(rules, deck, warnings), folder, picture, as_json)


def _say_how_it_was_read(out: Any, sheet: dict[str, Any]) -> None:
    say(out, f"How {sheet['source']} was read:")
    print_table(out, ["Column", "Read as"], [each.values() for each in sheet["columns"]], numbers=False)
    if all(each["read_as"] != "count" for each in sheet["columns"]):
        say(out, "It has no counts, so each row is one card.\n")
    if rows := [(each["line"], each["text"][:60], each["read_as"]) for each in sheet["passed_over"]]:
        print_table(out, ["Line", "Passed over", "As"], rows, numbers=False)


def _present_rules(rules: Rules, found: dict[str, Any], folder: Path | None, picture: bool, as_json: bool) -> None:
    with plug_ins_aside():
        if rules.in_force:  # Most faults show only in play.
            Simulator(Match(rules, find_all(rules.game, ["random", "greedy"][: rules.players]), 0)).play(
                0, _TRIAL_GAMES
            )
    drawn = _draw(rules, folder, chart("board", rules.name, "board.draw_board", rules=rules)) if picture else None
    for remark in game_named(rules.game).remarks(rules):  # The loader has given the other warnings.
        log.warning("%s", remark)
    if as_json:
        print(json.dumps({**found, "picture": drawn and str(drawn)}, indent=1))
        return
    out, lines = console(), rules.track.lines
    say(out, f"{rules.name} can be played, with {counted(len(found['warnings']), 'warning')}.\n", "bold")
    if found["deck_sheet"]:
        _say_how_it_was_read(out, found["deck_sheet"])
    effects = (
        ", ".join(f"{key} = {setting(value)}" for key, value in card.items() if key != "count")
        for card in (found["cards"][name] for name in rules.cards)
    )
    rows = [(name, card.count, effect) for (name, card), effect in zip(rules.cards.items(), effects, strict=True)]
    print_table(out, ["Card", "Count", "What it does"], [*rows, ("in all", found["deck_size"], "")], numbers=False)
    by_rows = not pieces_class(rules.game).move_decisions  # as replays and positions count
    say(out, f"{'Row' if by_rows else 'Line':>4}", "dim")
    for index, line in enumerate(rules.track.map.splitlines()):
        say(out, f"{len(lines) - index if by_rows else index + 1:>4}  {line}")
    say(out, f"\nThe map is {len(lines[0])} wide and {len(lines)} long, with {counted(rules.starts, 'start')}.")
    say(out, f"The shortest route from a start to the finish is {counted(found['shortest_route'], 'step')}.")
    if rules.house_rules:
        say(out, "Its house rules are heard in this order:")
        say_house_rules(out, described(rules))
    say(out, "It differs from the built-in rules in:" if found["differences"] else "These are the built-in rules.")
    for line in found["differences"]:
        say(out, f"  {line}")
    for count, lines in found["by_players"].items():
        say(out, f"With {count} players alone: {'; '.join(lines) or 'no change'}.")
    say(out, provenance(rules), "dim")
    if drawn:
        say(out, f"\nThe board, to hold against yours: {drawn}")
