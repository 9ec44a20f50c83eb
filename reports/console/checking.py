"""Show what was understood of a rules file or a position."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from rich.console import Console

from reports.charts.chart import chart
from reports.console.listing import described, say_house_rules
from reports.console.scenes import print_scene
from reports.console.supervisor import plug_ins_aside
from reports.console.terminal import console, print_table, say
from reports.games.registry import board_of
from reports.games.scenes import footnote
from sim.common.errors import InputError, setting
from sim.common.files import write_file
from sim.common.words import command_line, counted, listed
from sim.engine.schema import Rules
from sim.engine.words import Data
from sim.games.registry import game_keys, game_named, is_own
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.files import Situation, is_position_file, read_position
from sim.positions.scene import scene_of
from sim.positions.stepper import Stepper
from sim.rules.decks import Deck
from sim.rules.differences import differences, provenance
from sim.rules.loading import load_rules, load_with_deck, original_of
from sim.rules.writing import toml_value
from sim.runs.folder import RunFolder, new_folder_under
from sim.studies.running.options import NEW_FOLDER
from strategies.lookup import find_all

_TRIAL_GAMES = 40
log = logging.getLogger("insidelane")


def _by_players(rules: Rules) -> dict[str, list[str]]:
    """What each section such as [players.3.rules] changes. One that cannot be played is refused."""
    versions = rules.by_players
    for count in filter(None, versions):
        load_rules(rules, {"rules.players": count})
    return {str(count): differences(versions[None], versions[count]) for count in versions if count}


def _reading(deck: Deck) -> Data:
    return {
        "source": deck.source,
        "columns": [{"heading": heading, "read_as": key} for heading, key in deck.columns],
        "passed_over": [{"line": line, "text": text, "read_as": what} for line, text, what in deck.passed_over],
    }


def findings(rules: Rules, deck: Deck | None, warnings: Sequence[str]) -> Data:
    game = game_named(rules.game)
    return {
        **rules.as_dict(),
        "deck_size": sum(card.count for card in rules.cards.values()),
        "starts": rules.starts,
        "shortest_route": game.progress.route(rules) if game.progress else None,
        "differences": differences(original_of(rules), rules),
        "by_players": _by_players(rules),
        "warnings": [*dict.fromkeys(warnings), *game.remarks(rules)],
        "deck_sheet": deck and _reading(deck),
    }


def _draw(rules: Rules, out: Path | None, how: str, drawing: Data) -> Path | None:
    from reports.charts.style import png

    if not game_named(rules.game).board:
        return None
    picture = chart("board", rules.name, how, rules=rules, **drawing)
    if out and (out.is_file() or not RunFolder(out).is_empty):
        raise InputError(f"{out} is not an empty folder and is never overwritten. Give a new --out.")
    path = (out or new_folder_under(NEW_FOLDER.parent, f"{rules.game}-check")) / "board.png"
    write_file(path, png(replace(picture, guide=board_of(rules).note, note=provenance(rules)).draw()))
    return path


def _present_position(situation: Situation, folder: Path | None, picture: bool, as_json: bool) -> None:
    rules, scene = situation.rules, scene_of(Stepper(situation.rules), situation)
    drawn = _draw(rules, folder, "position.draw_position", scene.drawing()) if picture else None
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
    say(out, footnote(rules), "dim")
    if drawn:
        say(out, f"\nThe position, to hold against yours: {drawn}")


def present_check(source: str, settings: Sequence[str], folder: Path | None, picture: bool, as_json: bool) -> None:
    if source.lower() not in game_keys() and is_position_file(Path(source)):
        _present_position(read_position(source, settings), folder, picture, as_json)
    else:
        log.addHandler(heard := BufferingHandler(capacity=10**6))
        try:
            rules, deck = load_with_deck(source, settings)
        finally:
            log.removeHandler(heard)
        warnings = [record.getMessage() for record in heard.buffer if record.levelno >= logging.WARNING]
        if is_own(rules.game):
            _present_own_game(rules, findings(rules, deck, warnings), source, as_json)
        else:
            _present_rules(rules, findings(rules, deck, warnings), folder, picture, as_json)


def _say_how_it_was_read(out: Console, sheet: Data) -> None:
    say(
        out,
        f"What was read from {sheet['source']}:"
        if sheet["source"].startswith("the ")
        else f"How {sheet['source']} was read:",
    )
    print_table(out, ["Column", "Read as"], [each.values() for each in sheet["columns"]], numbers=False)
    if all(each["read_as"] != "count" for each in sheet["columns"]):
        say(out, "It has no counts, so each row is one card.\n")
    if rows := [(each["line"], each["text"][:60], each["read_as"]) for each in sheet["passed_over"]]:
        print_table(out, ["Line", "Passed over", "As"], rows, numbers=False)


def _say_deck(out: Console, rules: Rules, found: Data) -> None:
    rows = []
    for name, card in rules.cards.items():
        effects = (f"{key} = {setting(value)}" for key, value in found["cards"][name].items() if key != "count")
        rows.append((name, card.count, ", ".join(effects)))
    print_table(out, ["Card", "Count", "What it does"], [*rows, ("in all", found["deck_size"], "")], numbers=False)


def _say_map(out: Console, rules: Rules, found: Data) -> None:
    lines = rules.track.lines
    by_rows = not game_named(rules.game).words.move_decisions  # as replays and positions count
    say(out, f"{'Row' if by_rows else 'Line':>4}", "dim")
    for index, line in enumerate(rules.track.map.splitlines()):
        say(out, f"{len(lines) - index if by_rows else index + 1:>4}  {line}")
    say(out, f"\nThe map is {len(lines[0])} wide and {len(lines)} long, with {counted(rules.starts, 'start')}.")
    say(out, f"The shortest route from a start to the finish is {counted(found['shortest_route'], 'step')}.")


def _say_rehearsal(out: Console, rehearsal: Data) -> None:
    games, unfinished = rehearsal["games"], rehearsal["unfinished"]
    say(
        out,
        f"{counted(games, 'game')} by {listed(rehearsal['played_by'])} met no slip, and the conformance test passes.",
    )
    say(out, f"{counted(rehearsal['uncompiled_games'], 'game')} came out the same in plain Python.")
    passed = [counted(len(rehearsal["examples"]), "example"), counted(len(rehearsal["always"]), "@always rule")]
    if rehearsal["examples"] or rehearsal["always"]:
        say(out, f"It agrees with your {listed(each for each in passed if not each.startswith('0'))}.")
    else:
        say(out, "It has no @example, so nothing shows that this is the game that you meant.")
    if unfinished:
        say(out, f"{unfinished:,} of the games were unfinished at max_turns.", "bold")
    never = {"Never came up": rehearsal["unused_moves"], "Cards that never moved": rehearsal["unused_cards"]}
    never["Cards that no move or answer ever took"] = rehearsal["unchosen_cards"]
    for title, names in never.items():
        if names:
            say(out, f"{title}: {listed(names)}.", "bold")
    if not any(never.values()):
        say(out, f"Every move{' and card' if rehearsal['has_cards'] else ''} came up.")


def _present_own_game(rules: Any, found: Data, source: str, as_json: bool) -> None:
    from sim.studies.rehearsing import rehearse

    found = {
        key: value for key, value in found.items() if key not in ("source", "declared", "starts", "shortest_route")
    }
    found["rehearsal"] = rehearse(rules)._asdict()
    if as_json:
        print(json.dumps(found, indent=1))
        return
    out = console()
    say(out, f"{rules.name} can be played.\n", "bold")
    if found["deck_sheet"] and found["deck_sheet"]["columns"]:
        for each in found["deck_sheet"]["columns"]:
            each["read_as"] = (
                f"card.{key}, a {rules.columns[key]}" if (key := each["read_as"]) in rules.columns else key
            )
        _say_how_it_was_read(out, found["deck_sheet"])
    if rules.cards:
        say(out, f"Cards: {found['deck_size']:,}, of {counted(len(rules.cards), 'kind')}.")
    say(out, f"Settings: {', '.join(f'{key} = {toml_value(value)}' for key, value in rules.settings.items())}.")
    say(out, f"Moves and questions: {', '.join(found['rehearsal']['moves'])}.")
    if found["differences"]:
        say(out, f"Changed from the game's own file: {'; '.join(found['differences'])}.")
    say(out)
    _say_rehearsal(out, found["rehearsal"] | {"has_cards": bool(rules.cards)})
    say(out, f"\nNext: {command_line(['insidelane', 'checkup', source])}")


def _present_rules(rules: Rules, found: Data, folder: Path | None, picture: bool, as_json: bool) -> None:
    with plug_ins_aside():
        if rules.in_force:  # Most faults show only in play.
            lineup = find_all(rules, ["random", "greedy"][: rules.players])
            Simulator(Match(rules, lineup, 0)).play(0, _TRIAL_GAMES)
    drawn = _draw(rules, folder, "board.draw_board", {}) if picture else None
    for remark in game_named(rules.game).remarks(rules):  # The loader has given the other warnings.
        log.warning("%s", remark)
    if as_json:
        print(json.dumps({**found, "picture": drawn and str(drawn)}, indent=1))
        return
    out = console()
    say(out, f"{rules.name} can be played, with {counted(len(found['warnings']), 'warning')}.\n", "bold")
    if found["deck_sheet"]:
        _say_how_it_was_read(out, found["deck_sheet"])
    if rules.cards:
        _say_deck(out, rules, found)
    if game_named(rules.game).board:
        _say_map(out, rules, found)
    if rules.house_rules:
        say(out, "Its house rules are called in this order:")
        say_house_rules(out, described(rules))
    say(out, "It differs from the built-in rules in:" if found["differences"] else "These are the built-in rules.")
    for line in found["differences"]:
        say(out, f"  {line}")
    for count, lines in found["by_players"].items():
        say(out, f"With {count} players alone: {'; '.join(lines) or 'no change'}.")
    say(out, provenance(rules), "dim")
    if drawn:
        say(out, f"\nThe board, to hold against yours: {drawn}")
