"""Show what was understood of a rules file."""

import json
import logging
from pathlib import Path
from typing import Any

from reports.console.terminal import console, print_table, say
from sim.common.errors import InputError, setting
from sim.common.files import write_file
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.rules.differences import differences, provenance
from sim.rules.loading import built_in_rules, check_rules, load_rules
from sim.runs.folder import RunFolder, new_folder_under
from sim.studies.tools.options import NEW_FOLDER

log = logging.getLogger("insidelane")


def _by_players(rules: Rules) -> dict[str, list[str]]:
    """What each section such as [players.3.rules] changes. One that cannot be played is refused."""
    versions = rules.by_players
    for count in filter(None, versions):
        load_rules(rules, {"rules.players": count})
    return {str(count): differences(versions[None], versions[count]) for count in versions if count}


def findings(rules: Rules) -> dict[str, Any]:
    return {
        **rules.as_dict(),
        "deck_size": sum(card.count for card in rules.cards.values()),
        "starts": rules.starts,
        "shortest_route": game_named(rules.game).route(rules),
        "differences": differences(built_in_rules(rules.game), rules),
        "by_players": _by_players(rules),
        "warnings": check_rules(rules.as_dict())[1] + game_named(rules.game).remarks(rules),
    }


def _draw(rules: Rules, out: Path | None) -> Path:
    from reports.charts.board import draw_board
    from reports.charts.style import png, styled

    if out and (out.is_file() or not RunFolder(out).is_empty):
        raise InputError(f"{out} is not an empty folder and is never overwritten. Give a new --out.")
    path = (out or new_folder_under(NEW_FOLDER.parent, f"{rules.game}-check")) / "board.png"
    with styled():
        write_file(path, png(draw_board(rules)))
    return path


def present_check(rules: Rules, folder: Path | None, picture: bool, as_json: bool) -> None:
    found, drawn = findings(rules), _draw(rules, folder) if picture else None
    for remark in game_named(rules.game).remarks(rules):  # The loader has given the other warnings.
        log.warning("%s", remark)
    if as_json:
        print(json.dumps({**found, "picture": drawn and str(drawn)}, indent=1))
        return
    out, lines = console(), rules.track.lines
    say(out, f"{rules.name} can be played, with {counted(len(found['warnings']), 'warning')}.\n", "bold")
    effects = (
        ", ".join(f"{key} = {setting(value)}" for key, value in card.items() if key != "count")
        for card in found["cards"].values()
    )
    rows = [(name, card.count, effect) for (name, card), effect in zip(rules.cards.items(), effects, strict=True)]
    print_table(out, ["Card", "Count", "What it does"], [*rows, ("in all", found["deck_size"], "")], numbers=False)
    for number, line in enumerate(rules.track.map.splitlines(), 1):
        say(out, f"{number:>4}  {line}")
    say(out, f"\nThe map is {len(lines[0])} wide and {len(lines)} long, with {counted(rules.starts, 'start')}.")
    say(out, f"The shortest route from a start to the finish is {counted(found['shortest_route'], 'step')}.")
    say(out, "It differs from the built-in rules in:" if found["differences"] else "These are the built-in rules.")
    for line in found["differences"]:
        say(out, f"  {line}")
    for count, lines in found["by_players"].items():
        say(out, f"With {count} players alone: {'; '.join(lines) or 'no change'}.")
    say(out, provenance(rules), "dim")
    if drawn:
        say(out, f"\nThe board, to hold against yours: {drawn}")
