"""Read and write position files."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from sim.common.errors import InputError
from sim.common.files import require_new_file, write_file
from sim.common.limits import MAX_NAME
from sim.common.words import counted, key_spelling
from sim.engine.progress import start_standings
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, Rules, RulesProblem, fault_in_words, first_fault
from sim.engine.stepping import AT_THE_DECISION
from sim.engine.streams import fresh_seed
from sim.games.racing.pieces import FORMAT, plain_words
from sim.games.registry import GAME_KEYS, pieces_class, pieces_of
from sim.house_rules.keeping import HouseSection
from sim.positions.so_far import Follower, items_of, words_for
from sim.positions.stepper import Snapshot, Stepper
from sim.rules.differences import differences
from sim.rules.loading import Settings, built_in_rules, load_rules, locate, parse_settings, read_rules
from sim.rules.sheets import WORKBOOKS
from sim.rules.text import parse_toml, read_text
from sim.rules.writing import comment, extends_text, toml_value

_CARS = ("cars", "carts")


class Situation(NamedTuple):
    """A snapshot, and what is known at it."""

    rules: Rules
    snapshot: Snapshot
    viewer: int  # the seat whose hand is known and that is to be advised, or NOBODY
    luck_at: int = AT_THE_DECISION  # or, if a draw or roll comes before any decision, the number of events up to it
    unknown_hands: frozenset[int] = frozenset()


def _spelt(table: dict[str, Any], path: Path) -> dict[str, Any]:
    keys = {key_spelling(key): value for key, value in table.items()}
    if len(keys) < len(table):
        raise InputError(f"{path}: a key is given twice, in different spellings.")
    return keys


def is_position_file(path: Path) -> bool:
    """As against a rules file."""
    if not path.is_file() or path.suffix.lower() in WORKBOOKS:
        return False
    keys = _spelt(parse_toml(read_text(path, warn=False), path), path)
    return isinstance(keys.get("rules"), str) or bool(keys.keys() & {*_CARS, "so_far"})


def _line_of(text: str, key: Key) -> int | None:
    lines = [
        (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if not line.lstrip().startswith("#")
    ]
    headings = [index for index, (_, line) in enumerate(lines) if line.startswith("[[")]
    if key[0] in _CARS and key[1:] and int(key[1]) <= len(headings):
        first, end = [*headings, len(lines)][int(key[1]) - 1 : int(key[1]) + 1]
        lines, key, found = lines[first:end], key[2:], lines[first][0]
    else:
        found = None
    named = [
        index
        for index, (_, line) in enumerate(lines)
        if key and key_spelling(line.partition("=")[0].strip("[] ")) == key[0]
    ]
    if not named:
        return found
    telling = (number for number, line in lines[named[0] :] if key[1:] and key[1] in plain_words(line))
    return next(telling, lines[named[0]][0])


def _refusal(problem: RulesProblem, path: Path, text: str) -> InputError:
    key, line = problem.key, _line_of(text, problem.key)
    owner = f"{key[0][:-1]} {key[1]}" if key[0] in _CARS and key[1:] else ""
    subject = f"{owner}: {key[2]}" if owner and key[2:] else owner or ".".join(key[: 1 + (key[0] == "house")])
    return InputError(f"{path}{f', line {line}' if line else ''}: {subject[:MAX_NAME]} {problem.message}")


def _validated(schema: Any, keys: dict[str, Any]) -> Any:
    try:
        return schema.model_validate(keys)
    except ValidationError as invalid:
        error = first_fault(invalid)
        key = tuple(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
        is_inner = error["type"] == "extra_forbidden" and key[1:]
        model = schema.model_fields[key[0]].annotation.__args__[0] if is_inner else schema
        misplaced = is_inner and key[-1] in (*schema.model_fields, "rules")
        message = (
            "belongs above the first heading in brackets." if misplaced else fault_in_words(error, model.model_fields)
        )
        raise RulesProblem(key[:3], message) from None


def _rules_of(keys: dict[str, Any], path: Path, settings: Settings) -> Rules:
    if isinstance(version := keys.pop("format", FORMAT), int) and version > FORMAT:
        raise RulesProblem(("format",), f"is {version}, from a newer insidelane.")
    if not isinstance(source := keys.pop("rules", None), str):
        raise RulesProblem(("rules",), 'must name the game or a rules file, as in rules = "fast111".')
    try:
        # The command names the settings, but only the position names the rules file.
        rules = load_rules(read_rules(locate(source, path.parent), warn=False).rules, settings, warn=False)
    except InputError as error:
        raise RulesProblem(("rules",), f"cannot be used: {error}") from None
    name = pieces_class(rules.game).cars
    cars = keys.get(name)
    if not isinstance(cars, list) or not cars or not all(isinstance(car, dict) for car in cars):
        raise RulesProblem(
            (next((key for key in _CARS if key in keys), name),), f"must be one [[{name}]] section a seat."
        )
    keys[name] = [_spelt(car, path) for car in cars]
    if parse_settings(settings).get("rules.players", len(cars)) != len(cars):
        raise RulesProblem((name,), f"make {counted(len(cars), 'player')}, so rules.players cannot be set otherwise.")
    try:
        return load_rules(rules, {"rules.players": len(cars)})
    except InputError as error:
        raise RulesProblem(
            (name,), f"make {counted(len(cars), 'player')}, and {str(error).partition(': ')[2]}"
        ) from None


def _situation(rules: Rules, keys: dict[str, Any], seed: int) -> Situation:
    stepper = Stepper(rules)
    pieces, view = pieces_of(rules, stepper.state), stepper.view
    given = _validated(pieces.schema, keys)
    if given.seat > rules.players:
        raise RulesProblem(("seat",), f"is {given.seat}, and the seats are 1 to {rules.players}.")
    if given.turn > rules.house.max_turns:
        raise RulesProblem(("turn",), f"is beyond max_turns, {rules.house.max_turns}.")
    view.me, view.turn, view.winner = given.seat - 1, given.turn - 1, NOBODY
    start_standings(stepper.state.standings, view.track.route)
    if given.house and not rules.has_hooks:
        raise RulesProblem(("house",), "is for house rules, and none is in force.")
    if rules.has_hooks:
        take = partial(pieces.take_from, pieces.whole_deck())
        pieces.keeping.arrange(given.house or HouseSection(), fresh_seed(seed, "position"), take)
    items = items_of(given.so_far, view.me)
    unknown = pieces.arrange(given, items, fresh_seed(seed, "position"))
    snapshot, luck_at = Follower(stepper, stepper.copy_state(), items, unknown).follow()
    seat = view.me if luck_at == AT_THE_DECISION else given.seat - 1
    return Situation(rules, snapshot, NOBODY if seat in unknown else seat, luck_at, frozenset(unknown))


def read_position(path: str | Path, settings: Settings = (), seed: int = 0) -> Situation:
    """`seed` deals the hands that the file does not give, and the luck to come."""
    path = Path(path)
    if str(path).lower() in GAME_KEYS:
        raise InputError(f"This needs a position file. To begin one: insidelane new position {path} FILE.toml")
    text = read_text(path)
    keys = _spelt(parse_toml(text, path), path)
    try:
        return _situation(_rules_of(keys, path, settings), keys, seed)
    except RulesProblem as problem:
        raise _refusal(problem, path, text) from None


def position_text(rules: Rules, snapshot: Snapshot, source: str, heading: str = "") -> str:
    """`source` is the value of `rules`."""
    if min(snapshot.choices, default=0) < 0:
        raise InputError("A position that was dealt afresh can be saved only from its next turn on.")
    stepper = Stepper(rules)
    pieces, so_far = pieces_of(rules, stepper.state), words_for(stepper, snapshot)
    stepper.rewind(snapshot)
    keys = {"format": FORMAT, "rules": source, **pieces.at_turn_start()}
    cars = keys.pop(pieces.cars)
    lines = ([comment(heading)] if heading else []) + [f"{key} = {toml_value(value)}" for key, value in keys.items()]
    lines += ["so_far = [", *(f"    {toml_value(words)}," for words in so_far), "]"] if so_far else []
    if rules.has_hooks:
        lines += [
            "",
            "[house]",
            *(f"{key} = {toml_value(value)}" for key, value in pieces.keeping.at_turn_start().items()),
        ]
    for car in cars:
        lines += ["", f"[[{pieces.cars}]]", *(f"{key} = {toml_value(value)}" for key, value in car.items())]
    return "\n".join([*lines, ""])


def write_position(rules: Rules, snapshot: Snapshot, path: str | Path, heading: str = "") -> Path:
    """Rules other than the built-in ones go into a file beside it."""
    path, source = Path(path), rules.game
    require_new_file(path, ".toml")
    is_built_in = all(line.startswith("rules.players:") for line in differences(built_in_rules(rules.game), rules))
    if not is_built_in:
        source = f"{path.stem}-rules.toml"
        require_new_file(path.with_name(source), ".toml")
    text = position_text(rules, snapshot, source, heading)
    if not is_built_in:
        write_file(path.with_name(source), extends_text(rules, f"The rules of the position {path.name}."))
    write_file(path, text)
    return path
