"""The manual's pages, and the tables of the reference that are written from the code.

A page asks for a table with `<!-- generated: NAME ARGUMENT -->` and `<!-- end -->`, each on a line of its own.
`UPDATE_MANUAL=1 pytest tests/test_docs.py tests/test_manual.py` rewrites those tables, and the output that pages show.
"""

import inspect
import os
import re
from collections import defaultdict
from pathlib import Path

import typer

import cli
import sim
import strategies
from reports.console.help import QUESTIONS
from reports.console.listing import described
from sim.common.errors import setting
from sim.games.registry import SHIPPED_GAMES
from sim.house_rules.catalogue import shipped

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]
COMMANDS = typer.main.get_command(cli.app).commands
GENERATED = re.compile(r"(<!-- generated: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def hold_to(page, text):
    if os.environ.get("UPDATE_MANUAL") and text != text_of(page):
        (ROOT / page).write_text(text, "utf-8", newline="\n")
    assert text_of(page) == text, f"If the change is meant, UPDATE_MANUAL=1 rewrites {page}. Then read its prose again."


def _table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def _one_line(text):
    """With each option that it names as code."""
    return re.sub(r"(?<![\w`-])--?[a-z][a-z-]*", r"`\g<0>`", " ".join(text.split()))


def _usage(command):
    words = [command.name]
    for each in command.params:
        if each.param_type_name == "argument":
            words.append(f"[{each.metavar}]..." if each.nargs == -1 else each.metavar)
        elif each.required:
            words.append(f"{each.opts[0]} {each.metavar}")
    return f"`{' '.join(words)}`"


def commands():
    listed = [COMMANDS[name] for names in QUESTIONS.values() for name in names]
    return _table(["command", "what it does"], [[_usage(each), _one_line(each.help)] for each in listed])


def _takers():
    """The commands that take each option, by how it is typed and what its help says."""
    takers = defaultdict(list)
    for name, command in COMMANDS.items():
        for each in command.params:
            if each.param_type_name == "option" and not each.hidden:
                *short, long = each.opts
                typed = _names([*short, long if each.is_flag else f"{long} {each.metavar}"])
                usual = f" Default: {each.default:g}." if each.default and not each.is_flag else ""
                # Every -s opens with the forms of a strategy, which the page gives once.
                takers[typed, _one_line(each.help.rpartition("a saved file.toml. ")[2]) + usual].append(name)
    return takers


def _names(names):
    return ", ".join(f"`{name}`" for name in names)


def options(which):
    """Those that the `studies` share, those of `replay`, or the `others`."""
    studies = [name for name, command in COMMANDS.items() if any("--quiet" in each.opts for each in command.params)]
    shared, of_replay, others = [], [], []
    for (typed, meaning), names in _takers().items():
        if len(set(names) & set(studies)) > len(studies) * 2 / 3:
            more, fewer = [each for each in names if each not in studies], [s for s in studies if s not in names]
            shared.append([typed, meaning, _names(more), _names(fewer)])
        elif names == ["replay"]:
            of_replay.append([typed, meaning])
        else:
            others.append([typed, meaning, _names(names)])
    return {
        "studies": _table(["option", "meaning", "also in", "not in"], shared),
        "replay": _table(["option", "meaning"], of_replay),
        "others": _table(["option", "meaning", "in"], sorted(others, key=lambda row: row[0].lstrip("`-"))),
    }[which]


def _span(low, high):
    return " to ".join(f"{end:,.10g}".replace("-", "−") for end in (low, high))


def _allowed(field):
    """A key's bounds are those with which its validator was made."""
    bounds = inspect.getclosurevars(field.metadata[0].func).nonlocals
    if "low" in bounds:
        return _span(bounds["low"], bounds["high"])
    return f"{_span(0, bounds['high'])} a seat" if "high" in bounds else ""


def rules_keys(game):
    house = sim.load_rules(game).house
    rows = [
        [f"`{key}`", f"`{setting(getattr(house, key))}`", _allowed(field), field.description]
        for key, field in type(house).model_fields.items()
    ]
    return _table(["`rules.`", "default", "allowed", "meaning"], rows)


def card_keys(game):
    fields = type(next(iter(sim.load_rules(game).cards.values()))).model_fields
    rows = [[f"`{key}`", _allowed(field), field.description] for key, field in fields.items()]
    return _table(["key", "allowed", "meaning"], rows)


def _parameter(name, usual, about):
    return f"`{name}={usual}`: {about}"


def built_in_strategies(game):
    """A shipped game stands for any game of one's own, so the strategies in its file are left out."""
    rules = sim.load_rules(game)
    found = dict(strategies.built_in(rules))
    if game in SHIPPED_GAMES:
        found = {name: each for name, each in found.items() if name not in rules.declared.strategies}
    else:
        found["champion"] = strategies.find(game, "champion")
    rows = [
        [
            f"`{name}`",
            _one_line(strategy.about),
            "<br>".join(_parameter(key, f"{each.default:g}", each.about) for key, each in strategy.parameters.items()),
        ]
        for name, strategy in found.items()
    ]
    return _table(["name", "how it plays", "parameters, at their defaults"], rows)


def shipped_house_rules(game):
    rules = sim.load_rules(game, {f"house_rules.{name}": True for name in shipped(game)}, warn=False)
    rows = [
        [
            f"`{rule['name']}`",
            _one_line(rule["about"]),
            "<br>".join(_parameter(k, setting(each["value"]), each["about"]) for k, each in rule["parameters"].items()),
        ]
        for rule in described(rules)
    ]
    return _table(["name", "what it does", "parameters, at their defaults"], rows)


def shipped_games():
    rows = []
    for name in SHIPPED_GAMES:
        file = f"sim/games/own/shipped/{name}.py"
        rows.append(
            [f"[`{name}`](../../{file})", str(sim.load_rules(name).players), text_of(file).splitlines()[0].strip('"')]
        )
    return _table(["name", "players", "the game"], rows)


_TABLES = {
    table.__name__: table
    for table in (commands, options, rules_keys, card_keys, built_in_strategies, shipped_house_rules, shipped_games)
}


def with_fresh_tables(text):
    def fresh(found):
        name, *arguments = found[2].split()
        return f"{found[1]}{_TABLES[name](*arguments)}\n{found[3]}"

    return GENERATED.sub(fresh, text)
