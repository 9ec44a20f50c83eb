"""Load rules from a built-in name or a file, following `extends` and applying settings."""

import functools
import logging
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any, NamedTuple

from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_EXTENDS, MAX_NAME, MAX_PLAYERS
from sim.common.trust import is_trusted, trust_text, trusting
from sim.common.words import key_spelling
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import GAME_KEYS, OWN, SHIPPED_GAMES, game_keys, game_named, is_own
from sim.house_rules.catalogue import imitates_shipped
from sim.house_rules.loading import SECTION
from sim.house_rules.source.slips import for_new_games, left_out_of, refuse_slips
from sim.rules.deck_table import KnownColumns
from sim.rules.decks import Deck, read_deck
from sim.rules.draft import OF_A_TEXT, Draft, card_model, keys_at
from sim.rules.maps import grid_from_text, read_board
from sim.rules.sheets import WORKBOOKS, Source
from sim.rules.text import parse_toml, read_text

log = logging.getLogger("insidelane")
RulesSource = Rules | str | Path
Settings = Mapping[str, Any] | Iterable[str]


def _pop(layer: dict[str, Any], key: str, origin: str, kind: type = str) -> Any:
    typed = [name for name in layer if key_spelling(name) == key]
    if len(typed) > 1:
        raise InputError(f"{origin}: {key} is given twice.")
    value = layer.pop(typed[0]) if typed else None
    if value is not None and not isinstance(value, kind):
        wanted = "text" if kind is str else "a table of keys"
        raise InputError(f"{origin}: {key} must be {wanted}, not {quoted(value)}.")
    return value


def _beside(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name.strip().replace("\\", "/"))


def _pop_source(layer: dict[str, Any], key: str, origin: str, folder: Path, encoding: str | None) -> Source | None:
    file, sheet = _pop(layer, key, origin), _pop(layer, "sheet", origin)
    if file is None and sheet is not None:
        raise InputError(f"{origin}: sheet names a sheet of the workbook in {key}, which is not given beside it.")
    return None if file is None else Source(_beside(folder, file), sheet, encoding)


def _map_line(text: str) -> int:
    """The line of a rules file on which its map begins."""
    opening = re.search(r"""(?im)^[^#\n]*?\bmap["']?\s*=\s*("{3}|'{3})?(\n?)""", text)
    return text.count("\n", 0, opening.end()) + 1 if opening else 1


def _pop_house_rules(layer: dict[str, Any], origin: str, folder: Path, named: list[str]) -> dict[str, Any]:
    """Each as a table with the source of its file, though it may be given as just true, false or a file's name.

    The texts that come from .py files are added to `named`.
    """
    sections = {}
    for name, given in (_pop(layer, SECTION, origin, dict) or {}).items():
        is_file = isinstance(given, str) and given.strip().lower().endswith(".py")
        keys = dict(given) if isinstance(given, dict) else {"file": given} if is_file else {"on": given}
        place = f"{origin}: {SECTION}.{name[:MAX_NAME]}"
        file, source = _pop(keys, "file", place), _pop(keys, "source", place)
        if file and source is None:
            try:
                source = read_text(_beside(folder, file))
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            if file.strip().lower().endswith(".py"):
                named.append(source)
        file = _beside(folder, file).name if file else ""  # Rules are stored and shared, so they keep no folder.
        sections[name] = keys if source is None else keys | {"file": file, "source": source}
    return sections


def _pop_sections(layer: dict[str, Any], origin: str, folder: Path, named: list[str]) -> dict[int, dict[str, Any]]:
    """The keys that hold for one number of players alone."""
    if any(key_spelling(name) == "players" and not isinstance(value, dict) for name, value in layer.items()):
        raise InputError(f"{origin}: players is not a known key. Did you mean 'rules.players'?")
    sections: dict[int, dict[str, Any]] = {}
    for typed, given in (_pop(layer, "players", origin, dict) or {}).items():
        if str(typed).strip() not in map(str, range(1, MAX_PLAYERS + 1)) or not isinstance(given, dict):
            raise InputError(
                f"{origin}: players.{str(typed)[:MAX_NAME]} is no section. Write, say, [players.3.rules] or "
                f"[players.3.cards], with a number from 1 to {MAX_PLAYERS}."
            )
        rest, place = dict(given), f"{origin}: players.{typed}"
        if int(typed) in sections:
            raise InputError(f"{place} is given twice.")
        sections[int(typed)] = section = {key: _pop(rest, key, place, dict) or {} for key in ("rules", "cards")}
        section[SECTION] = _pop_house_rules(rest, place, folder, named)
        if rest:
            raise InputError(f"{place} may hold only rules, cards and house_rules, not {quoted(next(iter(rest)))}.")
        if "players" in map(key_spelling, section["rules"]):
            raise InputError(f"{place}.rules cannot set the number of players. Set it under [rules].")
    return sections


def _apply(draft: Draft, layer: dict[str, Any], origin: str, folder: Path, text: str = "") -> None:
    """Lay one file or setting over the draft, reading the deck, board and house rule files that it names."""
    if (game := _pop(layer, "game", origin)) is not None and game.strip().lower() != draft.key.lower():
        raise InputError(f"{origin}: game is {quoted(game)}, but these rules build on {draft.key!r}.")
    lacking = {"deck", "cards", "track", SECTION, *(OF_A_TEXT if draft.game.own_text else ())} - {
        *keys_at(draft.game, ())
    }
    for key, value in layer.items():
        if value and key_spelling(key) in lacking:
            raise InputError(f"{origin}: {key} cannot be given, as {draft.key} has no such part.")
    encoding = _pop(layer, "encoding", origin)
    if source := _pop_source(layer, "deck", origin, folder, encoding):
        if draft.game.own_text:
            _own_games().replace_deck(draft, source)
        else:
            draft.set_deck(read_deck(source, KnownColumns(["card", *card_model(draft.game).model_fields])))
    sections = _pop_sections(layer, origin, folder, draft.named)
    house_rules = _pop_house_rules(layer, origin, folder, draft.named)
    track = dict(_pop(layer, "track", origin, dict) or {})
    drawn, file = _pop(track, "map", origin), _pop_source(track, "file", f"{origin}: [track]", folder, encoding)
    if drawn is not None and file is not None:
        raise InputError(f"{origin}: [track] has both map and file. Keep one.")
    draft.merge({**layer, "track": track, SECTION: house_rules}, origin)
    if drawn is not None:
        draft.set_grid(grid_from_text(drawn, origin, draft.symbols, _map_line(text)))
    elif file is not None:
        draft.set_grid(read_board(file, draft.symbols))
    for players, section in sections.items():
        draft.merge_for(players, section, f"{origin}, for {players} players")


def locate(name: str, folder: Path) -> Path:
    if (key := name.strip().lower()) in game_keys():
        return game_named(key).built_in / f"{key}.py" if is_own(key) else game_named(key).built_in
    path = _beside(folder, name)
    if not path.suffix and len(name) < MAX_NAME and not path.exists():
        known = [name + end for end in (".toml", ".py") if path.with_name(path.name + end).exists()] or game_keys()
        raise InputError(f"{quoted(name)} is neither a game nor a rules file. {suggest(name, known)}")
    return path


def _text_of(path: Path) -> str:
    if path in [game_named(key).built_in for key in game_keys() if key == path.stem and not is_own(key)]:
        return path.read_text("utf-8")  # Our own need no detection, whose import would slow every start.
    if path.suffix.lower() in (*WORKBOOKS, ".csv", ".tsv"):
        raise InputError(
            f"{path} is a spreadsheet, which holds cards but no rules.\n"
            f'For your own game, run `insidelane new game duel my-game.py`, and put Cards("{path.name}") in it.\n'
            f'For a racing game, name it in a rules file, as in deck = "{path.name}", and give that.'
        )
    return read_text(path, _pop(parse_toml(read_text(path, warn=False), path), "encoding", str(path)))


def _own_games() -> ModuleType:
    """Imported late, so that a racing game does not wait for it."""
    from sim.rules import own_games

    return own_games


def _read_game(path: Path, is_named: bool) -> Draft:
    is_shipped = path.stem in SHIPPED_GAMES and path.parent == game_named(OWN).built_in
    text = path.read_text("utf-8") if is_shipped else read_text(path)
    if is_named and not is_shipped:
        trust_text(text)
    return _own_games().draft_of_text(
        text, path.stem if is_shipped else path.name, path.stem if is_shipped else str(path), path
    )


def _draft_of_a_copy(key: str, layer: dict[str, Any], origin: str) -> Draft:
    """Of a rules file that holds its game's text, and so travels alone."""
    if (text := _pop(layer, "source", origin)) is None:
        raise InputError(f'{origin}: to build on a game, write extends = "{key}" in place of game.')
    draft = _own_games().draft_of_text(text, key, origin, None)
    columns = _pop(layer, "columns", origin, dict) or {}
    if not set(map(str, columns.values())) <= {"number", "fraction", "flag", "word"}:
        raise InputError(f"{origin}: each of columns must be number, fraction, flag or word.")
    draft.data["columns"] = columns
    draft.merge({"cards": _pop(layer, "own_cards", origin, dict) or {}}, origin)
    _own_games().keep_as_declared(draft)
    if "sheet_columns" in layer:
        draft.data |= {"columns": _pop(layer, "sheet_columns", origin, dict), "cards": {}}
    return draft


def _read(path: Path, children: tuple[Path, ...] = (), is_named: bool = False) -> Draft:
    """A game's own file is run unasked only if the user has named it, or a rules file that leads to it."""
    if path.suffix.lower() == ".py":
        return _read_game(path, is_named)
    text = _text_of(path)
    if path.resolve() in [child.resolve() for child in children]:
        raise InputError(f"extends goes in a circle: {' -> '.join(map(str, (*children, path)))}.")
    if len(children) > MAX_EXTENDS:
        raise InputError(f"{children[0]}: extends goes deeper than the limit of {MAX_EXTENDS} levels.")
    layer = parse_toml(text, path)
    if isinstance(layer.get("strategy"), str):
        raise InputError(f"{path} is a saved strategy, not a rules file. Name the rules first, and give this with -s.")
    if (parent := _pop(layer, "extends", str(path))) is not None:
        try:
            parent_path = locate(parent, path.parent)
        except InputError as error:
            raise InputError(f"{path}: extends: {error}") from None
        draft = _read(parent_path, (*children, path), is_named)
    else:
        key = _pop(layer, "game", str(path))
        if key is None:
            raise InputError(f'{path}: neither game nor extends is given. Begin with, say, extends = "fast111".')
        if is_own(key.strip()):
            draft = _draft_of_a_copy(PurePath(key.strip()).name, layer, str(path))
        elif key.strip().lower() in game_keys():
            draft = Draft(game_named(key.strip().lower()), str(path))
        else:
            raise InputError(f"{path}: game cannot be {quoted(key)}. {suggest(key, game_keys())}")
    built_in = path == draft.game.built_in
    draft.source = f"the built-in {draft.game.key} rules" if built_in else str(path)
    draft.data["name"] = path.stem[:MAX_NAME]
    _apply(draft, layer, draft.source, path.parent, text)
    return draft


def parse_value(text: str) -> Any:
    """A value from the command line: TOML if it is that, and otherwise the bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def parse_settings(settings: Settings) -> dict[str, Any]:
    """KEY=VALUE texts as a dict."""
    if isinstance(settings, Mapping):
        return dict(settings)
    parsed: dict[str, Any] = {}
    for setting in [settings] if isinstance(settings, str) else settings:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{quoted(setting)} must be KEY=VALUE, such as rules.players=3.")
        if key.strip() in parsed:
            raise InputError(f"{key.strip()} is set twice.")
        parsed[key.strip()] = parse_value(value)
    return parsed


def _nested(key: str, value: Any) -> dict[str, Any]:
    parts = key.split(".")
    head = 3 if parts[0].lower() == "players" else 1
    if len(parts) > head + 2 and parts[head - 1].lower() == "cards":  # A card's name may have dots of its own.
        parts = [*parts[:head], ".".join(parts[head:-1]), parts[-1]]
    return functools.reduce(lambda inner, part: {part: inner}, reversed(parts), value)


def _draft_of(data: Mapping[str, Any], origin: str) -> Draft:
    draft = Draft(game_named(data["game"]), origin)
    own = {key: data[key] for key in ("game", *OF_A_TEXT) if draft.game.own_text}
    draft.data |= own
    _apply(draft, {key: value for key, value in data.items() if key not in own}, origin, Path())
    return draft


def check_rules(data: Mapping[str, Any], origin: str = "the rules") -> tuple[Rules, list[str]]:
    """Rules from the output of `Rules.as_dict`, and the warnings about them."""
    return _draft_of(data, origin).finish()


def rules_from_dict(data: Mapping[str, Any], origin: str) -> Rules:
    """Stored rules. A slip in a house rule is not refused, so that what was played with it opens and replays."""
    return check_rules(data, origin)[0].model_copy(update={"is_stored": True})


def sheet_of(rules: Rules) -> Source | None:
    """The file that the deck was read from, before any keys were laid over it."""
    if rules._deck_file is None:
        return None
    path, sheet, encoding = rules._deck_file
    return Source(Path(path), sheet, encoding)


def with_sheet(rules: Rules, source: Source) -> tuple[Rules, Deck]:
    """The same rules with the cards of a sheet, and no others but those of their house rules."""
    draft = _draft_of(rules.as_dict(), rules.name)
    _apply(draft, {"deck": str(source.path), "sheet": source.sheet, "encoding": source.encoding}, rules.name, Path())
    return draft.finish()[0], required(draft.deck)


class Loaded(NamedTuple):
    rules: Rules
    deck: Deck | None  # the sheet that the deck was read from, if it was
    named: list[str]  # the texts of the .py files that the rules file or the settings name


def read_rules(source: RulesSource, settings: Settings = (), warn: bool = True, is_named: bool = False) -> Loaded:
    """Of rules that the user has not named, such as a position's, it trusts no Python."""
    changes = parse_settings(settings)
    if isinstance(source, Rules):
        if not changes:
            return Loaded(for_new_games(game_named(source.game), source), None, [])
        draft = _draft_of(source.by_players.get(None, source).as_dict(), source.name)
        draft.by_players = {
            count: _draft_of(each.as_dict(), source.name) for count, each in source.by_players.items() if count
        }
        draft.left_out, draft.deck_file = left_out_of(game_named(source.game), source), source._deck_file
    elif source in GAME_KEYS and not changes:
        return Loaded(built_in_rules(str(source)), None, [])
    else:
        draft = _read(source if isinstance(source, Path) else locate(source, Path()), (), is_named)
    for key, value in changes.items():
        if key_spelling(key) == "extends":
            raise InputError("extends can be given only in a rules file.")
        _apply(draft, _nested(key, value), f"the setting {key[:MAX_NAME]}={quoted(value)}", Path())
    rules, warnings = draft.finish()
    refuse_slips(game_named(rules.game), rules)
    if not changes:
        rules._file = str(source)
    if warn:
        for warning in warnings:
            log.warning("%s", warning)
        for name, rule in rules.in_force.items():
            if imitates_shipped(rules.game, name, rule.source):
                log.warning("The house rule %s is not the shipped rule of that name: it has a text of its own.", name)
    return Loaded(rules, draft.deck, draft.named)


def load_with_deck(source: RulesSource, settings: Settings, warn: bool = True) -> tuple[Rules, Deck | None]:
    """Of rules that the user has named, and with them their .py files."""
    rules, deck, named = read_rules(source, settings, warn, is_named=True)
    for text in named:
        trust_text(text)
    return rules, deck


def load_rules(source: RulesSource, settings: Settings = (), *, warn: bool = True, trust: bool = False) -> Rules:
    """Rules from "fast111", "formula-c", a file or other rules, with settings such as {"rules.players": 3}.

    `trust` agrees to run the Python that a rules file itself holds. Loading runs only a game's own .py file.
    """
    with trusting(trust):
        rules = load_with_deck(source, settings, warn)[0]
    for version in (rules, *rules.by_players.values()) if is_trusted(trust) else ():
        for rule in version.house_rules.values():
            trust_text(rule.source)
    return rules


@functools.cache
def built_in_rules(game: str) -> Rules:
    return _read(locate(game, Path())).finish()[0]


def original_of(rules: Rules) -> Rules:
    """The built-in rules or, of a designer's game, those that its own file gives."""
    return rules.as_declared() if is_own(rules.game) else built_in_rules(rules.game)  # type: ignore[attr-defined]
