"""Run a designer's text, to get the class and the functions that it defines."""

import ast
import functools
import linecache
import sys
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, suggest
from sim.common.trust import require_trust
from sim.jit.translating.program import Fault, fault_of
from sim.jit.translating.statements import ENDLESS
from sim.jit.translating.workspace import MOST_LOOPS, USERS_LINES, Slip, place_in

SHIPPED = Path(__file__).with_name("shipped")
_MAY_IMPORT = {"sim.game", "math", "itertools", "enum", "typing", "dataclasses", "collections", "__future__"}
_OF_CHANCE = {"random", "secrets", "numpy.random"}
_OWN_LUCK = "A game's luck must follow its seed. Write roll(s, 6), pick(s, items) or pile.shuffle()."
_ONE_FILE = (
    "A run keeps only the game's own text and cards, so it can use no other file. Put what it needs in this one."
)


class GameError(InputError):
    """A slip in a designer's game."""


def _check_imports(tree: ast.AST, file: str, names: dict[str, Any]) -> None:
    for node in ast.walk(tree):
        modules = []
        if isinstance(node, ast.Import):
            modules = [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [f"sim.{each.name}" for each in node.names] if node.module == "sim" else [node.module or "."]
        why = next((_OWN_LUCK for module in modules if module in _OF_CHANCE), None)
        if not why and any(module not in _MAY_IMPORT and module != "collections.abc" for module in modules):
            why = f"A game may import only sim.game, math and itertools, and enum, typing and the like. {_ONE_FILE}"
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "open":
            why = f'{_ONE_FILE} For a spreadsheet, write cards = Cards("cards.csv").'
        if why:
            raise GameError(str(Fault(why, place_in(file, node.lineno, names))))  # type: ignore[attr-defined]


def _count_round(rounds: int) -> int:
    if rounds >= MOST_LOOPS:
        raise Slip(ENDLESS)
    return rounds + 1


class _CountingRounds(ast.NodeTransformer):
    """So that an endless loop is a fault in plain Python too."""

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        name = f"_rounds_{node.lineno}"
        start, count = ast.parse(f"{name} = 0\n({name} := __count_round__({name}))").body
        for each in (*ast.walk(start), *ast.walk(count)):
            ast.copy_location(each, node.test)
        node.test = ast.copy_location(ast.BoolOp(ast.And(), [count.value, node.test]), node.test)  # type: ignore[attr-defined]
        return [start, node]


def _public_names() -> list[str]:
    """Of the module that the text itself imports."""
    return getattr(sys.modules.get("sim.game"), "__all__", [])


def import_hint(name: str) -> str:
    return "Add it to the line `from sim.game import ...`." if name in _public_names() else ""


@functools.lru_cache(maxsize=64)
def _run(text: str, file: str) -> dict[str, Any]:
    lines = [f"{line}\n" for line in text.split("\n")]
    names: dict[str, Any] = {"__name__": "builtins", USERS_LINES: lines, "__count_round__": _count_round}
    linecache.cache[file] = len(text), None, lines, file  # for a debugger
    try:
        tree = ast.parse(text, file)
        _check_imports(tree, file, names)
        exec(compile(_CountingRounds().visit(tree), file, "exec"), names)
    except SyntaxError as error:
        hint = " Use straight quotes." if set(error.text or "") & set("“”‘’") else ""
        raise GameError(
            str(Fault(f"This is not Python: {error.msg}.{hint}", place_in(file, error.lineno or 1, names)))
        ) from None
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        fault = fault_of(error.__cause__ if isinstance(error.__cause__, Slip) else error)
        if isinstance(error, NameError):
            hint = import_hint(error.name or "") or "In the class, a name must be declared above where it is used."
            fault = fault._replace(message=f"{error.name!r} is not defined. {hint}")
        elif isinstance(error, ImportError):
            wanted = str(error).split("'")[1]
            fault = fault._replace(message=f"There is no {wanted!r} to import. {suggest(wanted, _public_names())}")
        raise GameError(str(fault)) from None
    return names


@functools.cache
def _shipped_texts() -> set[str]:
    return {path.read_text("utf-8") for path in SHIPPED.glob("*.py")}


def names_in(text: str, file: str) -> dict[str, Any]:
    """The globals of a text, which is run only once."""
    if text not in _shipped_texts():
        require_trust(f"the game or strategy {file}", text)
    return _run(text, file)
