"""The insidelane command: parse, call, print.

The packages load their parts on first use, so `--help` and mistakes in arguments cost no heavy import.
"""

import atexit
import gc
import inspect
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import reports
import sim
import strategies
from reports.supervisor import Supervisor
from reports.words import printable
from sim.options import NEW_FOLDER, check_options, require_new_file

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


Lineup = Annotated[list[str] | None, _strategies("Up to once a seat; the last fills the rest. Default: greedy.")]


def _shared_options(
    source: RulesArgument,
    games: Annotated[str | None, Option("-n", "--games", metavar="N", help="How many: 50k, 2M, 1e6.")] = None,
    precision: Annotated[
        float | None, Option(metavar="POINTS", help="Instead of -n: the ± wanted on win rates, in percentage points.")
    ] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same games. Drawn when absent.")] = None,
    settings: Settings = None,
    margin: Annotated[float, Option(metavar="POINTS", help="The largest gap from par that counts as fair.")] = 1.0,
    threads: Annotated[int | None, Option(help="Default: every CPU that the process may use.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on a dask.distributed cluster.")] = None,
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
    takes = inspect.signature(command).parameters
    own = [parameter for name, parameter in takes.items() if name not in ("rules", "options", "settings")]

    def run(source: str, settings: list[str] | None, no_report: bool, as_json: bool, quiet: bool, **given: Any) -> None:
        supervisor = Supervisor(quiet)
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        arguments |= {"settings": settings} if "settings" in takes else {}
        line = shlex.join(["insidelane", *sys.argv[1:]])
        options: Any = {**given, "out": given["out"] or NEW_FOLDER, "progress": supervisor.progress, "command": line}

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


Robust = Annotated[int, Option(metavar="N", help="Repeat on N other plausible boards and decks.")]
Vary = Annotated[list[str], Option(metavar="KEY=VALUES", help="Such as rules.laps=1,2,3 or rules.die=4:8:2.")]
Save = Annotated[Path | None, Option(metavar="FILE.toml", help="Also save it here, beside the run's own copy.")]


def _lineup(rules: Any, texts: list[str] | None) -> Any:
    return strategies.lineup(rules.game, texts or ())


@study
def simulate(
    rules: Any,
    options: Any,
    lineup: Lineup = None,
    fixed_seats: Annotated[bool, Option("--fixed-seats", help="Seat the strategies in the order given.")] = False,
    robust: Robust = 0,
) -> Any:
    """Play one line-up many times: who wins, and are the seats and starts fair?"""
    players = _lineup(rules, lineup)
    return sim.simulate(rules, players, fixed_seats=fixed_seats, robust=robust, **options)


@study
def tournament(
    rules: Any, options: Any, entrants: Annotated[list[str] | None, _strategies("Default: all built-in ones.")] = None
) -> Any:
    """Play every line-up of some strategies, and rank them. -n is the total."""
    players = _lineup(rules, entrants or list(strategies.built_in(rules.game)))
    return sim.tournament(rules, players, **options)


@study
def sweep(rules: Any, options: Any, vary: Vary, lineup: Lineup = None) -> Any:
    """Vary one or two rules, or parameters of the first strategy (strategy.rate=0:1:0.1). -n is per point."""
    players = _lineup(rules, lineup)
    return sim.sweep(rules, players, vary, **options)


@study
def tune(
    rules: Any,
    options: Any,
    tuned: Annotated[str, _strategies("The one to tune.")],
    against: Annotated[list[str] | None, Option(metavar="STRATEGY", help="The field. Default: greedy.")] = None,
    generations: Annotated[int, Option(help="Rounds of the search.")] = 25,
    trial_games: Annotated[str | None, Option(metavar="N", help="For each candidate. Default: -n / 25.")] = None,
    save: Save = None,
) -> Any:
    """Search a strategy's parameters for the best win rate. -n games confirm the result."""
    strategy, field = strategies.find(rules.game, tuned), _lineup(rules, against)
    return sim.tune(rules, strategy, field, generations=generations, trial_games=trial_games, save=save, **options)


@study
def compare(
    rules: Any,
    options: Any,
    files: Annotated[
        list[str] | None, Argument(metavar="[VARIANT.toml]...", help="--set applies to these too.")
    ] = None,
    change: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="All together make one variant.")] = None,
    lineup: Lineup = None,
    retune: Annotated[bool, Option("--retune", help="Tune expert afresh under each set of rules.")] = False,
    robust: Robust = 0,
    settings: Any = None,
) -> Any:
    """What does a change of rules do to the game? -n is per line-up and set of rules."""
    variants = [sim.load_rules(file, settings or ()) for file in files or ()]
    if change:
        variants.append(sim.load_rules(sim.load_rules(rules, change), {"name": ", ".join(change)[:200]}, warn=False))
    players, yardsticks = _lineup(rules, lineup), strategies.yardsticks(rules.game)
    return sim.compare(rules, variants, players, retune=retune, robust=robust, **yardsticks, **options)


@study
def cards(rules: Any, options: Any, lineup: Lineup = None) -> Any:
    """What does each card do to the game? -n is per card and line-up."""
    players = _lineup(rules, lineup)
    return sim.cards(rules, players, **strategies.yardsticks(rules.game), **options)


@study
def balance(
    rules: Any,
    options: Any,
    vary: Vary,
    target: Annotated[
        list[str], Option(metavar="MEASURE=VALUE", help="Such as seat_advantage=0, or turns=40:2 with a tolerance.")
    ],
    lineup: Lineup = None,
    save: Save = None,
) -> Any:
    """Search ranges of rules for those nearest to some targets. -n games confirm each finalist."""
    players = _lineup(rules, lineup)
    return sim.balance(rules, players, vary, target, save=save, **strategies.yardsticks(rules.game), **options)


@app.command()
def report(run: RunArgument, as_json: Json = False) -> None:
    """Rebuild a run's report from its folder."""

    def work() -> None:
        from reports.output import present

        present(sim.open_run(run), as_json, report=True)

    Supervisor().run(work)


def _file(ending: str, help_text: str) -> Any:
    return Option(metavar=f"FILE{ending}", help=help_text)


@app.command()
def replay(
    run: RunArgument,
    game: Annotated[int | None, Option(metavar="N", help="Its number in the run's rows, from 0.")] = None,
    pick: Annotated[
        str | None,
        Option(metavar="WHICH", help="typical (the default), closest, biggest-comeback, longest or unfinished."),
    ] = None,
    html: Annotated[Path | None, _file(".html", "Write a page that plays it.")] = None,
    gif: Annotated[Path | None, _file(".gif", "Write an animation.")] = None,
    jsonl: Annotated[Path | None, _file(".jsonl", "Write JSON Lines.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines in place of the narration.")] = False,
) -> None:
    """Watch one game of a run, move by move."""

    def work() -> None:
        files = {ending: path for ending, path in {".html": html, ".gif": gif, ".jsonl": jsonl}.items() if path}
        for ending, path in files.items():
            require_new_file(path, ending)
        replayed = reports.replay(run, game, pick)
        written = [f"Wrote {reports.write_replay(replayed, path)}" for path in files.values()]
        print(printable("\n".join(replayed.json_lines() if as_json else written or replayed.lines())))

    Supervisor().run(work)


@app.command()
def check(
    source: RulesArgument,
    settings: Settings = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="For the picture. Default: a new folder under runs/.")
    ] = None,
    no_report: Annotated[bool, Option("--no-report", help="Skip the picture.")] = False,
    as_json: Json = False,
) -> None:
    """Check a rules file, and show what was understood: the deck, the board and the differences."""

    def work() -> None:
        from reports.checking import present_check

        present_check(sim.load_rules(source, settings or ()), out, not no_report, as_json)

    Supervisor().run(work)


@app.command("strategies")
def list_strategies(
    source: Annotated[str | None, Argument(metavar="[RULES]", help="One game; by default, both.")] = None,
) -> None:
    """List the built-in strategies and their parameters."""

    def work() -> None:
        from reports.terminal import print_strategies
        from sim.games import GAME_KEYS

        for game in [sim.load_rules(source).game] if source else GAME_KEYS:
            print_strategies(game, strategies.built_in(game).values())

    Supervisor().run(work)


@app.command()
def new(
    what: Annotated[Literal["rules", "strategy"], Argument(metavar="rules|strategy")],
    game: Annotated[str, Argument(metavar="GAME", help="fast111 or formula-c.")],
    file: Annotated[Path, Argument(metavar="FILE", help="my.toml for rules, my.py for a strategy.")],
) -> None:
    """Write the full rules, or a working strategy, to start your own from."""

    def work() -> None:
        from reports.starters import write_starter

        print(write_starter(what, game, file))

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
    for name in ("stdout", "stderr"):
        stream: Any = getattr(sys, name) or Path(os.devnull).open("w")
        stream.reconfigure(errors="replace")  # Not every terminal has ± and →.
        setattr(sys, name, stream)
    # Imports and compiling make many objects and little garbage: looking for it took a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="insidelane")


if __name__ == "__main__":
    main()
