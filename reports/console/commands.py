"""What makes a function a command: the options that all share, supervision, and a place in --help."""

import functools
import inspect
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, cast, get_args

from typer import Argument, Option, Typer

import sim
from reports import console
from reports.console.help import OPENING, Jobs, Questions
from reports.console.supervisor import Supervisor, plug_ins_aside
from sim.common.cpus import cpu_limit
from sim.studies.running.options import Options, check_options

Source = Annotated[str, Argument(metavar="RULES", help="A game's name, your own game.py, or a rules file.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule or card: rules.players=3.")
]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same games. Drawn when absent.")]
Out = Annotated[Path | None, Option(metavar="FOLDER", help="Default: a new folder under runs/.")]
Resume = Annotated[bool, Option("--resume", help="Go on with the run in --out, or extend it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Details = Annotated[bool, Option("--details", help="After the answer, print every finding and table.")]
Trust = Annotated[bool, Option("--trust", help="Run the Python that a data file or a run holds, without asking.")]

_REFUSED = {"train": ("precision", "scheduler"), "advise": ("scheduler",)}  # by the study itself, with a reason
app = Typer(
    cls=Questions,
    help=OPENING,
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
    threads: Annotated[int | None, Option(metavar="N", help="Default: every CPU that the process may use.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on a dask.distributed cluster.")] = None,
    out: Out = None,
    resume: Resume = False,
    no_report: Annotated[bool, Option("--no-report", help="Skip the page and its charts.")] = False,
    details: Details = False,
    as_json: Json = False,
    quiet: Annotated[bool, Option("--quiet", help="No progress; warnings and results still show.")] = False,
    trust: Trust = False,
    uncompiled: Annotated[
        bool, Option("--uncompiled", help="Play your own game in plain Python, for print() and a debugger.")
    ] = False,
) -> None:
    """Its signature declares what every command that plays takes."""


def _hidden(option: inspect.Parameter) -> inspect.Parameter:
    return option.replace(annotation=Annotated[get_args(option.annotation)[0], Option(hidden=True)])


def study(command: Callable[..., object]) -> Callable[..., None]:
    """Make a command of `command(rules, options, ...)`, which returns a result. It gains the shared options.

    One that takes `position` in place of `rules` gets the file's name.
    """
    source, *shared = inspect.signature(_shared_options).parameters.values()
    takes = inspect.signature(command).parameters
    own = [parameter for name, parameter in takes.items() if name not in ("rules", "position", "options", "settings")]
    shared = [_hidden(each) if each.name in _REFUSED.get(command.__name__, ()) else each for each in shared]
    if "position" in takes:
        source = source.replace(annotation=Annotated[str, Argument(metavar="POSITION", help="A position file.")])

    def run(source: str, settings: list[str] | None, no_report: bool, as_json: bool, quiet: bool, **given: Any) -> None:
        details = given.pop("details")
        supervisor = Supervisor(quiet, given["trust"])
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        arguments |= {"settings": settings} if "settings" in takes else {}
        options = supervisor.completed(cast(Options, given))

        def work() -> None:
            from sim.matches.compiling_ahead import engine_begun

            check_options(options)
            with plug_ins_aside(), cpu_limit(options.get("threads")), ExitStack() as exits:
                rules = None if "position" in takes else sim.load_rules(source, settings or ())
                is_first_run = rules and not options.get("uncompiled") and exits.enter_context(engine_begun(rules))
                if is_first_run and not no_report:
                    import_module("reports.files.page")  # Now the other core has work. At the end it would wait.
                result = command(rules or source, options, **arguments)
            console.present(result, as_json, report=not no_report, details=details)

        supervisor.run(work)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (source, *own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return app.command(command.__name__, help=command.__doc__, cls=Jobs)(run)


def supervised(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command of a function that plays no study: its errors become messages and exit codes."""

    @app.command(cls=Jobs)
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        Supervisor(trust=arguments.get("trust", False)).run(lambda: command(**arguments))

    return run
