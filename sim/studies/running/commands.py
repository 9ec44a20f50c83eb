"""The words by which a suggested command names a run's rules and players."""

import re
from collections.abc import Sequence
from pathlib import Path

from sim.common.errors import InputError, setting
from sim.common.files import write_file
from sim.common.sharing import short_path
from sim.common.words import command_line
from sim.engine.schema import PLAYERS, Rules
from sim.games.registry import game_keys, is_own
from sim.learning.weights import PLAYERS_FOLDER
from sim.matches.plugin_files import file_as_run
from sim.matches.strategy import LEARNED, SAVED_FORMAT, Entrant, Strategy
from sim.results.result import Result
from sim.rules.loading import built_in_rules, read_rules
from sim.rules.writing import extends_text, toml_value
from strategies.catalogue import players_of
from strategies.learned import CHAMPION
from strategies.lookup import find_all
from strategies.strongest import fitting_champion

RULES_FILE = "rules.toml"
Word = str | None  # None for what no command can name, such as a strategy from a notebook


def _is_built_in(rules: Rules) -> bool:
    return rules.game in game_keys() and rules == built_in_rules(rules.game) and not rules.by_players


def keep_rules(rules: Rules, folder: Path | None, name: str = RULES_FILE) -> None:
    if folder and not _is_built_in(rules) and not (folder / name).exists():
        write_file(folder / name, extends_text(rules, "The rules of this run."))


def rules_word(rules: Rules, folder: Path | None, name: str = RULES_FILE, for_sharing: bool = False) -> Word:
    """The game, the user's own file or the copy that `keep_rules` wrote, which is all that a run's reader has."""
    if _is_built_in(rules):
        return rules.game
    copy = str(folder / name) if folder and (folder / name).exists() else None
    return (copy if for_sharing else None) or rules.file or copy


def keep_player(player: Strategy, folder: Path) -> None:
    """A learned player's weights and, unless it is built in, a file that -s takes."""
    (weights,) = player.weights
    if not (file := folder / PLAYERS_FOLDER / f"{weights.fingerprint}.npz").exists():
        write_file(file, weights.content)
        if player.name == LEARNED:
            keys = {"format": SAVED_FORMAT, "game": player.game, "strategy": LEARNED, "name": player.label}
            write_file(file.with_suffix(".toml"), "".join(f"{key} = {toml_value(keys[key])}\n" for key in keys))


def _learned_word(entrant: Entrant, folder: Path | None) -> Word:
    """A trial's players lie with its study."""
    for each in (folder, *folder.parents[1:2]) if folder else ():
        if (file := each / PLAYERS_FOLDER / f"{entrant.weights}.toml").exists():
            return str(file)
    return entrant.label if entrant.label == "champion" else None


def strategy_word(game: Rules, entrant: Entrant, folder: Path | None) -> Word:
    if entrant.weights and is_own(game.game) and re.fullmatch(r"(champion|casual)(:[\w=.,]+)?", entrant.label):
        return entrant.label
    if entrant.weights:
        return _learned_word(entrant, folder)
    if re.fullmatch(r"[\w+-]+", entrant.source):  # Nothing else from a stored run is looked up, as it might be run.
        try:
            name, usual = entrant.source, find_all(game, entrant.source)[0].values
        except InputError:  # from a later version
            return None
    elif file := file_as_run(entrant):  # To name a file is to agree to it, so never one that came with the run.
        name, usual = short if (short := short_path(file))[0] != "." else str(file), {}
    else:
        return None
    values = ",".join(f"{key}={setting(value)}" for key, value in entrant.values.items() if usual.get(key) != value)
    return f"{name}:{values}" if values else name


def style_words(game: Rules, styles: Sequence[Entrant], folder: Path | None, adds_champion: bool = False) -> list[Word]:
    """The styles that the command plays by default need no naming. `adds_champion` if that is one of them."""
    names = [strategy_word(game, style, folder) for style in styles]
    usual = [*players_of(game).styles, *([CHAMPION] if adds_champion else [])]
    return [] if names == usual else [word for name in names for word in ("--style", name)]


def _before_the_last(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The last strategy of a line-up fills the seats that are left."""
    first = max((seat + 1 for seat, each in enumerate(entrants) if each != entrants[-1]), default=0)
    return list(entrants[:first])


def player_words(result: Result) -> list[Word]:
    """The -s and --style options that seat the same players again."""
    game, folder, parts = result.setup.rules, result.folder, result.each_style
    given = max((_before_the_last(each.setup.entrants) for each in parts), key=len)
    last = [each.setup.entrants[-1] for each in parts]
    seated = given if result.styles else given + last
    words = [word for entrant in seated for word in ("-s", strategy_word(game, entrant, folder))]
    if result.styles and given:
        return words + [word for style in last for word in ("--style", strategy_word(game, style, folder))]
    return words or style_words(game, last, folder)


def changes_anything(rules: Rules, settings: Sequence[str]) -> bool:
    """It trusts no file, as the settings may come from a stored run."""
    try:
        return read_rules(rules, settings, warn=False).rules != rules
    except InputError:
        return False


def champion_fits(rules: Rules, players: int) -> bool:
    """It trusts no file, as the rules may come from a stored run."""
    try:
        return fitting_champion(read_rules(rules, [f"{PLAYERS}={players}"], warn=False).rules) is not None
    except InputError:
        return False


def suggestion(*words: Word) -> str:
    """Or nothing, since a command is given only if it runs as it is."""
    return "" if None in words else command_line(["insidelane", *words])
