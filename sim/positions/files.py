"""Read and write position files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from pydantic import ValidationError

from sim.common.errors import InputError, quoted
from sim.common.files import require_new_file, write_file
from sim.common.limits import MAX_NAME
from sim.common.words import counted, key_spelling
from sim.engine.position_format import Sections, Turn
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, Rules, RulesProblem, fault_in_words, first_fault
from sim.engine.stepping import AT_THE_DECISION
from sim.engine.streams import fresh_seed
from sim.engine.words import Data, plain_words
from sim.games.registry import game_keys, game_named
from sim.positions.so_far import Follower, words_for
from sim.positions.stepper import Snapshot, Stepper
from sim.rules.differences import differences
from sim.rules.loading import Settings, built_in_rules, load_rules, locate, parse_settings, read_rules
from sim.rules.sheets import WORKBOOKS
from sim.rules.text import parse_toml, read_text
from sim.rules.writing import extends_text, toml_key, toml_value

FORMAT = 1


class Situation(NamedTuple):
    """A snapshot, and what is known at it."""

    rules: Rules
    snapshot: Snapshot
    viewer: int  # the seat whose hand is known and that is to be advised, or NOBODY
    luck_at: int = AT_THE_DECISION  # or, if a draw or roll comes before any decision, the number of events up to it
    unknown_hands: frozenset[int] = frozenset()


def _spelt(table: Data, path: Path) -> Data:
    keys = {key_spelling(key): value for key, value in table.items()}
    if len(keys) < len(table):
        raise InputError(f"{path}: a key is given twice, in different spellings.")
    return keys


def is_position_file(path: Path) -> bool:
    """As against a rules file."""
    if not path.is_file() or path.suffix.lower() in (*WORKBOOKS, ".py"):
        return False
    keys = _spelt(parse_toml(read_text(path, warn=False), path), path)
    return isinstance(keys.get("rules"), str) or bool(keys.keys() & {"seat", "so_far"})


def _line_of(text: str, key: Key, is_of_a_seat: bool) -> int | None:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines, found = [(number, line) for number, line in lines if not line.startswith("#")], None
    headings = [index for index, (_, line) in enumerate(lines) if line.startswith("[[")]
    if is_of_a_seat and int(key[1]) <= len(headings):
        first, end = [*headings, len(lines)][int(key[1]) - 1 : int(key[1]) + 1]
        lines, key, found = lines[first:end], key[2:], lines[first][0]
    names = [key_spelling(line.partition("=")[0].strip("[] ")) for _, line in lines]
    if not key or key[0] not in names:
        return found
    lines = lines[names.index(key[0]) :]
    return next((number for number, line in lines if key[1:] and plain_words(key[1]) in plain_words(line)), lines[0][0])


def _refusal(problem: RulesProblem, path: Path, text: str, seats_key: str) -> InputError:
    key = problem.key
    is_of_a_seat = key[0] == seats_key and len(key) > 1
    if is_of_a_seat:
        subject = ": ".join([f"{seats_key.removesuffix('s')} {key[1]}", *key[2:3]])
    else:
        subject = ".".join(key[:2]) if key[0] in ("house", "state", "engine") else key[0]
    line = _line_of(text, key, is_of_a_seat)
    return InputError(f"{path}{f', line {line}' if line else ''}: {subject[:MAX_NAME]} {problem.message}")


def _validated(schema: type[Turn], keys: Data) -> Turn:
    try:
        return schema.model_validate(keys)
    except ValidationError as invalid:
        error = first_fault(invalid)
        key = tuple(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
        is_inner = error["type"] == "extra_forbidden" and key[1:]
        model = get_args(schema.model_fields[key[0]].annotation)[0] if is_inner else schema
        misplaced = is_inner and key[-1] in (*schema.model_fields, "rules")
        message = (
            "belongs above the first heading in brackets." if misplaced else fault_in_words(error, model.model_fields)
        )
        raise RulesProblem(key[:3], message) from None


def _rules_named(keys: Data, path: Path, settings: Settings) -> Rules:
    if isinstance(version := keys.pop("format", FORMAT), int) and version > FORMAT:
        raise RulesProblem(("format",), f"is {version}, from a newer insidelane.")
    if not isinstance(source := keys.pop("rules", None), str):
        raise RulesProblem(("rules",), 'must name the game or a rules file, as in rules = "fast111".')
    try:
        # The command names the settings, but only the position names the rules file.
        return load_rules(read_rules(locate(source, path.parent), warn=False).rules, settings, warn=False)
    except InputError as error:
        raise RulesProblem(("rules",), f"cannot be used: {error}") from None


def _is_sections(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _for_its_players(rules: Rules, keys: Data, seats_key: str, settings: Settings, warn: bool) -> Rules:
    if not seats_key:
        key, players = "players", keys.pop("players", rules.players)
        says = f"is {quoted(players)}"
    elif _is_sections(keys.get(seats_key)):
        key, players = seats_key, len(keys[seats_key])
        says = f"make {counted(players, 'player')}"
    else:
        key = next((key for key in keys if _is_sections(keys[key])), seats_key)
        raise RulesProblem((key,), f"must be one [[{seats_key}]] section a seat.")
    if parse_settings(settings).get("rules.players", players) != players:
        raise RulesProblem((key,), f"{says}, so rules.players cannot be set otherwise.")
    try:
        return load_rules(rules, {"rules.players": players}, warn=warn)
    except InputError as error:
        raise RulesProblem((key,), f"{says}, and {str(error).partition(': ')[2]}") from None


def _situation(rules: Rules, keys: Data, seed: int) -> Situation:
    stepper, luck = Stepper(rules), fresh_seed(seed, "position")
    form, view = stepper.game.position_format(stepper.views), stepper.view
    form.set_turn(given := _validated(form.schema, keys), luck)
    mover, items = view.me, form.items_of(given.so_far, view.me)
    unknown = form.deal(given, items, luck)
    snapshot, luck_at = Follower(stepper, form, items, unknown).follow()
    seat = view.me if luck_at == AT_THE_DECISION else mover
    if seat != mover and "known_to" in form.schema.model_fields and "known_to" not in keys:
        return _situation(rules, keys | {"known_to": seat + 1}, seed)  # The file is that of the seat that is asked.
    return Situation(rules, snapshot, NOBODY if seat in unknown else seat, luck_at, frozenset(unknown))


def read_position(path: str | Path, settings: Settings = (), seed: int = 0, warn: bool = True) -> Situation:
    """`seed` deals the hands that the file does not give, and the luck to come."""
    path = Path(path)
    if str(path).lower() in game_keys() or path.suffix.lower() == ".py":
        raise InputError(f"This needs a position file. To begin one: insidelane new position {path} FILE.toml")
    text = read_text(path)
    keys, seats_key = _spelt(parse_toml(text, path), path), ""
    try:
        rules = _rules_named(keys, path, settings)
        seats_key = game_named(rules.game).position_format.seats_key
        if _is_sections(keys.get(seats_key)):
            keys[seats_key] = [_spelt(section, path) for section in keys[seats_key]]
        return _situation(_for_its_players(rules, keys, seats_key, settings, warn), keys, seed)
    except RulesProblem as problem:
        raise _refusal(problem, path, text, seats_key) from None


def _lines(keys: Data) -> list[str]:
    return [f"{toml_key(key)} = {toml_value(value)}" for key, value in keys.items()]


def position_text(rules: Rules, snapshot: Snapshot, source: str) -> str:
    """`source` is the value of `rules`."""
    if min(snapshot.choices, default=0) < 0:
        raise InputError("A position that was dealt afresh can be saved only from its next turn on.")
    stepper = Stepper(rules)
    form = stepper.game.position_format(stepper.views)
    so_far = words_for(stepper, form, snapshot)
    stepper.rewind(snapshot)
    return file_text(source, *form.at_turn_start(), so_far)


def file_text(source: str, keys: Data, sections: Sections, so_far: Sequence[str] = ()) -> str:
    lines = _lines({"format": FORMAT, "rules": source, **keys})
    if so_far:
        lines += ["so_far = [", *(f"    {toml_value(words)}," for words in so_far), "]"]
    for heading, section in sections:
        lines += ["", heading, *_lines(section)]
    return "\n".join([*lines, ""])


def write_position(rules: Rules, snapshot: Snapshot, path: str | Path) -> Path:
    """Rules other than the built-in ones go into a file beside it."""
    path, source = Path(path), rules.game
    require_new_file(path, ".toml")
    changes = differences(built_in_rules(source), rules) if source in game_keys() else ["another game"]
    is_built_in = all(line.startswith("rules.players:") for line in changes)
    if not is_built_in:
        source = f"{path.stem}-rules.toml"
        require_new_file(path.with_name(source), ".toml")
    text = position_text(rules, snapshot, source)
    if not is_built_in:
        write_file(path.with_name(source), extends_text(rules, f"The rules of the position {path.name}."))
    write_file(path, text)
    return path
