"""Load the strategy in a user's Python file."""

import hashlib
import linecache
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import invalidate_caches
from importlib.abc import MetaPathFinder
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from sim.common.errors import InputError, StrategyError
from sim.common.trust import UntrustedCode, require_trust
from sim.games.registry import OWN
from sim.matches.fixed_luck import fixed_luck
from sim.matches.strategy import Strategy
from sim.rules.text import read_text


class _NeighbourCheck(MetaPathFinder):
    """A trusted text could be sent along with another file in place of one that it imports."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        spec = PathFinder.find_spec(name, [str(self._folder)] if path is None else path)
        top = self._folder / name.partition(".")[0]
        if spec and spec.has_location and (path is None or Path(str(spec.origin)).is_relative_to(top)):
            require_trust(str(spec.origin), Path(str(spec.origin)).read_text("utf-8", "backslashreplace"))


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours, and forget them afterwards so that the next load sees any edit."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.meta_path.insert(0, check := _NeighbourCheck(folder))
    sys.dont_write_bytecode = True  # Bytecode goes stale when a file is edited twice in one second.
    invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        sys.meta_path.remove(check)
        for name in set(sys.modules) - before:
            top = name.partition(".")[0]
            neighbour = (folder / f"{top}.py").exists() or (folder / top).is_dir()
            if neighbour and top not in before:
                del sys.modules[name]


def _explain(error: BaseException, path: Path) -> StrategyError:
    if isinstance(error, SyntaxError):
        return StrategyError(f"{error.filename}, line {error.lineno}: {error.msg}.")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return StrategyError(f"{path}, line {frames[-1].lineno}: {cause}" if frames else f"{path}: {cause}")


def load_plugin(game: str, path: Path) -> Strategy:
    source = read_text(path)
    require_trust(str(path), source)
    path = path.resolve()
    if game == OWN and re.search(r"(?m)^\s*(from|import) sim\.game\b", source):
        from strategies.own.simple import written_in

        return written_in(source, path)
    # The file may be called sim.py or strategies.py, so its own name is never used.
    module = ModuleType(f"insidelane_plugin_{hashlib.sha256(f'{path}{source}'.encode()).hexdigest()[:16]}")
    module.__file__ = str(path)
    linecache.checkcache()
    with _importing_from(path.parent), fixed_luck():
        sys.modules[module.__name__] = module  # dataclasses look for it there
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except UntrustedCode:
            raise
        except (Exception, SystemExit) as error:
            raise _explain(error, path) from error
        finally:
            del sys.modules[module.__name__]
    defined = {id(item): item for item in vars(module).values() if isinstance(item, Strategy) and not item.source}
    own = [item for item in defined.values() if item.function.__module__ == module.__name__] or [*defined.values()]
    playable = [item for item in own if item.game == game]
    if not own:
        raise StrategyError(f"{path} defines no strategy. `insidelane new strategy {game} FILE` writes an example.")
    if not playable:
        raise StrategyError(f"{path} is a strategy for {own[0].game}, not for {game}.")
    if len(playable) > 1:
        names = ", ".join(item.name for item in playable)
        raise StrategyError(f"{path} defines several strategies ({names}). Keep one to a file.")
    return replace(playable[0], source=str(path))
