"""The insidelane command: parse, call, print.

The packages load their parts on first use, so `--help` and mistakes in arguments cost no heavy import.
"""

import inspect
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import sim
from reports.supervisor import Supervisor
from sim.options import NEW_FOLDER, check_options

app = typer.Typer(
    help="Find out which strategy wins, and what a house rule does, in Fast 111's and Formula C Minus.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

RulesArgument = Annotated[str, Argument(metavar="RULES", help="fast111, formula-c or a rules file.")]
RunArgument = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule or card: rules.players=3.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def _strategies(help_text: str) -> Any:
    forms = "name, name:key=value, file.py or a saved file.toml."
    return Option("-s", "--strategy", metavar="STRATEGY", help=f"{forms} {help_text}")


Lineup = Annotated[
    list[str] | None, _strategies("Up to once a seat; the last fills the rest. Default: greedy.")
]


def _shared_options(
    source: RulesArgument,
    games: Annotated[str | None, Option("-n", "--games", metavar="N", help="How many: 50k, 2M, 1e6.")] = None,
    precision: Annotated[
        float | None,
        Option(metavar="POINTS", help="Instead of -n: the ± wanted on win rates, in percentage points."),
    ] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same games. Drawn when absent.")] = None,
    settings: Settings = None,
    margin: Annotated[
        float, Option(metavar="POINTS", help="The largest gap from par that counts as fair.")
    ] = 1.0,
    threads: Annotated[int | None, Option(help="Default: every CPU that the process may use.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on a dask.distributed cluster.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="Default: a new folder under runs/.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out, or extend it.")] = False,
    no_report: Annotated[bool, Option("--no-report", help="Skip the page and its charts.")] = False,
    as_json: Json = False,
    quiet: Annotated[bool, Option("--quiet", help="No progress; warnings and results still show.")] = False,
) -> None:
    """Its signature declares what every command that plays takes."""


def study(command: Callable[..., Any]) -> None:
    """Register `command(rules, options, ...)`, which returns a result, with the shared options after its own."""
    source, *shared = inspect.signature(_shared_options).parameters.values()
    own = list(inspect.signature(command).parameters.values())[2:]

    def run(
        source: str, settings: list[str] | None, no_report: bool, as_json: bool, quiet: bool, **given: Any
    ) -> None:
        supervisor = Supervisor(quiet)
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        line = shlex.join(["insidelane", *sys.argv[1:]])
        options: Any = {
            **given,
            "out": given["out"] or NEW_FOLDER,
            "progress": supervisor.progress,
            "command": line,
        }

        def work() -> None:
            check_options(options)
            result = command(sim.load_rules(source, settings or ()), options, **arguments)
            from reports.output import present

            present(result, as_json, report=not no_report)

        supervisor.run(work)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (source, *own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(command.__name__, help=command.__doc__)(run)


def _lineup(rules: Any, texts: list[str] | None) -> Any:
    import strategies

    return strategies.lineup(rules.game, texts or ())


@study
def simulate(
    rules: Any,
    options: Any,
    lineup: Lineup = None,
    fixed_seats: Annotated[
        bool, Option("--fixed-seats", help="Seat the strategies in the order given.")
    ] = False,
) -> Any:
    """Play one line-up many times: who wins, and are the seats and starts fair?"""
    players = _lineup(rules, lineup)
    return sim.simulate(rules, players, fixed_seats=fixed_seats, **options)


@app.command()
def report(run: RunArgument, as_json: Json = False) -> None:
    """Rebuild a run's report from its folder."""

    def work() -> None:
        from reports.output import present

        present(sim.open_run(run), as_json, report=True)

    Supervisor().run(work)


@app.command("strategies")
def list_strategies(
    source: Annotated[str | None, Argument(metavar="[RULES]", help="One game; by default, both.")] = None,
) -> None:
    """List the built-in strategies and their parameters."""

    def work() -> None:
        import strategies
        from reports.terminal import print_strategies
        from sim.games import GAME_KEYS

        for game in [sim.load_rules(source).game] if source else GAME_KEYS:
            print_strategies(game, strategies.built_in(game).values())

    Supervisor().run(work)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"insidelane {sim.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # Not every terminal has ± and →.
    app(prog_name="insidelane")


if __name__ == "__main__":
    main()
