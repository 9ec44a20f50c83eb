"""The options that commands share, and the decorators that make a function a command."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Unpack, cast

from typer import Argument, Option
from typer.models import OptionInfo

import sim
from reports import console
from reports.console.supervisor import Supervisor, plug_ins_aside
from sim.common.words import command_line
from sim.studies.running.options import NEW_FOLDER, Options, check_options

RulesArgument = Annotated[str, Argument(metavar="RULES", help="fast111, formula-c or a rules file.")]
PositionArgument = Annotated[str, Argument(metavar="POSITION", help="A position file.")]
RunArgument = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule or card: rules.players=3.")
]
Seed = Annotated[int | None, Option(help="The same seed gives the same games. Drawn when absent.")]
Out = Annotated[Path | None, Option(metavar="FOLDER", help="Default: a new folder under runs/.")]
Resume = Annotated[bool, Option("--resume", help="Go on with the run in --out, or extend it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Trust = Annotated[bool, Option("--trust", help="Run the Python that a data file or a run holds, without asking.")]


def strategy_option(help_text: str) -> OptionInfo:
    forms = "name, name:key=value, habit+habit, file.py or a saved file.toml."
    return Option("-s", "--strategy", metavar="STRATEGY", help=f"{forms} {help_text}")


Lineup = Annotated[
    list[str] | None, strategy_option("Up to once a seat; the last fills the rest. Default: the styles.")
]
Styles = Annotated[
    list[str] | None,
    Option(
        "--style",
        metavar="STRATEGY",
        help="Plays in every seat that -s leaves. Repeat it to replace the usual four styles.",
    ),
]
Variants = Annotated[
    list[str] | None,
    Argument(metavar="VARIANT.toml", help="Rules files with a change to try. --set applies to these too."),
]
Change = Annotated[
    list[str] | None, Option(metavar="KEY=VALUE", help="Such as rules.laps=2. All together make one variant.")
]
Robust = Annotated[int, Option(metavar="N", help="Repeat on N other plausible boards and decks.")]
Learn = Annotated[bool, Option("--learn", help="Also train a player under each set of rules. It takes minutes.")]
LearnGames = Annotated[str | None, Option(metavar="N", help="--learn, with so many games for each player.")]
Vary = Annotated[list[str], Option(metavar="KEY=VALUES", help="Such as rules.laps=1,2,3 or rules.die=4:8:2.")]
Save = Annotated[Path | None, Option(metavar="FILE.toml", help="Also save it here, beside the run's own copy.")]


def file_option(ending: str, help_text: str) -> OptionInfo:
    return Option(metavar=f"FILE{ending}", help=help_text)


def _shared_options(
    source: RulesArgument,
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
) -> None:
    """Its signature declares what every command that plays takes."""


def _options_of(given: Options, supervisor: Supervisor) -> Options:
    line = command_line(["insidelane", *sys.argv[1:]])
    return {**given, "out": given["out"] or NEW_FOLDER, "progress": supervisor.progress, "command": line}


def with_folder(work: Callable[[Options], None], **given: Unpack[Options]) -> None:
    """Run a command that keeps a run's folder but is no study."""
    supervisor = Supervisor(trust=given["trust"])
    supervisor.run(lambda: work(_options_of(given, supervisor)))


def study(command: Callable[..., object]) -> Callable[..., None]:
    """Make a command of `command(rules, options, ...)`, which returns a result. It gains the shared options.

    One that takes `position` in place of `rules` gets the file's name.
    """
    source, *shared = inspect.signature(_shared_options).parameters.values()
    takes = inspect.signature(command).parameters
    own = [parameter for name, parameter in takes.items() if name not in ("rules", "position", "options", "settings")]
    source = source.replace(annotation=PositionArgument) if "position" in takes else source

    def run(source: str, settings: list[str] | None, no_report: bool, as_json: bool, quiet: bool, **given: Any) -> None:
        supervisor = Supervisor(quiet, given["trust"])
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        arguments |= {"settings": settings} if "settings" in takes else {}
        options = _options_of(cast(Options, given), supervisor)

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
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run


def supervised(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command of a function that plays no study: its errors become messages and exit codes."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        Supervisor(trust=arguments.get("trust", False)).run(lambda: command(**arguments))

    return run
