"""What makes a function a command: the options that all share, supervision, and a place in --help."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Option, Typer
from typer.core import TyperGroup

import sim
from reports import console
from reports.console.supervisor import Supervisor, plug_ins_aside
from sim.studies.running.options import Options, check_options

Source = Annotated[str, Argument(metavar="RULES", help="A game's name, your own game.py, or a rules file.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule or card: rules.players=3.")
]
Seed = Annotated[int | None, Option(help="The same seed gives the same games. Drawn when absent.")]
Out = Annotated[Path | None, Option(metavar="FOLDER", help="Default: a new folder under runs/.")]
Resume = Annotated[bool, Option("--resume", help="Go on with the run in --out, or extend it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Trust = Annotated[bool, Option("--trust", help="Run the Python that a data file or a run holds, without asking.")]

QUESTIONS = {
    "Is the game fair and fun?": ("checkup", "simulate", "cards", "train"),
    "What does my house rule do?": ("compare", "sweep", "balance", "house-rules"),
    "How should I play?": ("habits", "advise", "play", "tournament", "tune", "strategies"),
    "How do I enter my own game, rule or strategy?": ("new", "check"),
    "What happened in a run?": ("replay", "report"),
}


class Questions(TyperGroup):
    """The list of commands in --help, grouped by what the user wants to know."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for question, names in QUESTIONS.items():
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(width), (self.commands[name].help or "").split("\n")[0]) for name in names]
                )


app = Typer(
    cls=Questions,
    help="Find out which strategy wins, and what a house rule does, in your own game, Fast 111's or Formula C Minus.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _shared_options(
    source: Source,
    games: Annotated[str | None, Option("-n", "--games", metavar="N", help="How many: 50k, 2M, 1e6.")] = None,
    precision: Annotated[
        float | None, Option(metavar="POINTS", help="Instead of -n: the ± wanted on win rates, in percentage points.")
    ] = None,
    seed: Seed = None,
    settings: Settings = None,
    margin: Annotated[float, Option(metavar="POINTS", help="The largest gap or change that does not matter.")] = 1.0,
    threads: Annotated[int | None, Option(help="Default: every CPU that the process may use.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on a dask.distributed cluster.")] = None,
    out: Out = None,
    resume: Resume = False,
    no_report: Annotated[bool, Option("--no-report", help="Skip the page and its charts.")] = False,
    as_json: Json = False,
    quiet: Annotated[bool, Option("--quiet", help="No progress; warnings and results still show.")] = False,
    trust: Trust = False,
    uncompiled: Annotated[
        bool, Option("--uncompiled", help="Play your own game in plain Python, for print() and a debugger.")
    ] = False,
) -> None:
    """Its signature declares what every command that plays takes."""


def study(command: Callable[..., object]) -> Callable[..., None]:
    """Make a command of `command(rules, options, ...)`, which returns a result. It gains the shared options.

    One that takes `position` in place of `rules` gets the file's name.
    """
    source, *shared = inspect.signature(_shared_options).parameters.values()
    takes = inspect.signature(command).parameters
    own = [parameter for name, parameter in takes.items() if name not in ("rules", "position", "options", "settings")]
    if "position" in takes:
        source = source.replace(annotation=Annotated[str, Argument(metavar="POSITION", help="A position file.")])

    def run(source: str, settings: list[str] | None, no_report: bool, as_json: bool, quiet: bool, **given: Any) -> None:
        supervisor = Supervisor(quiet, given["trust"])
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        arguments |= {"settings": settings} if "settings" in takes else {}
        options = supervisor.completed(cast(Options, given))

        def work() -> None:
            check_options(options)
            with plug_ins_aside():
                subject = source if "position" in takes else sim.load_rules(source, settings or ())
                result = command(subject, options, **arguments)
            console.present(result, as_json, report=not no_report)

        supervisor.run(work)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (source, *own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return app.command(command.__name__, help=command.__doc__)(run)


def supervised(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command of a function that plays no study: its errors become messages and exit codes."""

    @app.command()
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        Supervisor(trust=arguments.get("trust", False)).run(lambda: command(**arguments))

    return run
