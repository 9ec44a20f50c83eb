"""The insidelane command: parse, call, print.

The packages load their parts on first use, so `--help` and mistakes in arguments cost no heavy import.
"""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import sim
import strategies
from reports import console
from reports.console.commands import (
    Json,
    Lineup,
    Robust,
    RulesArgument,
    RunArgument,
    Save,
    Settings,
    Vary,
    file_option,
    strategy_option,
    study,
    supervised,
)

app = typer.Typer(
    help="Find out which strategy wins, and what a house rule does, in Fast 111's and Formula C Minus.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _lineup(rules: Any, texts: list[str] | None) -> Any:
    return strategies.lineup(rules.game, texts or ())


@app.command()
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


@app.command()
@study
def tournament(
    rules: Any,
    options: Any,
    entrants: Annotated[list[str] | None, strategy_option("Default: all built-in ones.")] = None,
) -> Any:
    """Play every line-up of some strategies, and rank them. -n is the total."""
    from strategies.catalogue import USUAL_ENTRANTS

    players = _lineup(rules, entrants or USUAL_ENTRANTS[rules.game])
    return sim.tournament(rules, players, **options)


@app.command()
@study
def sweep(rules: Any, options: Any, vary: Vary, lineup: Lineup = None) -> Any:
    """Vary one or two rules, or parameters of the first strategy (strategy.rate=0:1:0.1). -n is per point."""
    players = _lineup(rules, lineup)
    return sim.sweep(rules, players, vary, **options)


@app.command()
@study
def tune(
    rules: Any,
    options: Any,
    tuned: Annotated[str, strategy_option("The one to tune.")],
    against: Annotated[list[str] | None, Option(metavar="STRATEGY", help="The field. Default: greedy.")] = None,
    generations: Annotated[int, Option(help="Rounds of the search.")] = 25,
    trial_games: Annotated[str | None, Option(metavar="N", help="For each candidate. Default: -n / 25.")] = None,
    save: Save = None,
) -> Any:
    """Search a strategy's parameters for the best win rate. -n games confirm the result."""
    strategy, field = strategies.find(rules.game, tuned), _lineup(rules, against)
    return sim.tune(rules, strategy, field, generations=generations, trial_games=trial_games, save=save, **options)


@app.command()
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


@app.command()
@study
def cards(rules: Any, options: Any, lineup: Lineup = None) -> Any:
    """What does each card do to the game? -n is per card and line-up."""
    players = _lineup(rules, lineup)
    return sim.cards(rules, players, **strategies.yardsticks(rules.game), **options)


@app.command()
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
@supervised
def report(run: RunArgument, as_json: Json = False) -> None:
    """Rebuild a run's report from its folder."""
    console.present(sim.open_run(run), as_json, report=True)


@app.command()
@supervised
def replay(
    run: RunArgument,
    game: Annotated[int | None, Option(metavar="N", help="Its number in the run's rows, from 0.")] = None,
    pick: Annotated[
        str | None,
        Option(metavar="WHICH", help="typical (the default), closest, biggest-comeback, longest or unfinished."),
    ] = None,
    html: Annotated[Path | None, file_option(".html", "Write a page that plays it.")] = None,
    gif: Annotated[Path | None, file_option(".gif", "Write an animation.")] = None,
    jsonl: Annotated[Path | None, file_option(".jsonl", "Write JSON Lines.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines in place of the narration.")] = False,
) -> None:
    """Watch one game of a run, move by move."""
    console.present_replay(run, game, pick, {".html": html, ".gif": gif, ".jsonl": jsonl}, as_json)


@app.command()
@supervised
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
    console.present_check(sim.load_rules(source, settings or ()), out, not no_report, as_json)


@app.command("strategies")
@supervised
def list_strategies(
    source: Annotated[str | None, Argument(metavar="[RULES]", help="One game; by default, both.")] = None,
) -> None:
    """List the built-in strategies and their parameters."""
    from sim.games.registry import GAME_KEYS

    for game in [sim.load_rules(source).game] if source else GAME_KEYS:
        console.print_strategies(game, strategies.built_in(game).values())


@app.command()
@supervised
def new(
    what: Annotated[Literal["rules", "strategy"], Argument(metavar="rules|strategy")],
    game: Annotated[str, Argument(metavar="GAME", help="fast111 or formula-c.")],
    file: Annotated[Path, Argument(metavar="FILE", help="my.toml for rules, my.py for a strategy.")],
) -> None:
    """Write the full rules, or a working strategy, to start your own from."""
    print(console.write_starter(what, game, file))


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
