"""The insidelane command: parse, call, print.

The packages load their parts on first use, so `--help` and mistakes in arguments cost no heavy import.
"""

from reports.console import interrupts  # noqa: F401

# isort: split
import atexit
import gc
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option
from typer.models import OptionInfo

import sim
from reports import console
from reports.console.commands import Details, Json, Out, Resume, Seed, Settings, Source, Trust, app, study, supervised
from reports.console.help import Jobs
from reports.console.supervisor import Supervisor
from sim.common.sharing import shared_word
from sim.studies.running.options import Options

if TYPE_CHECKING:
    from sim import Result, Rules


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
        help="Plays in every seat that -s leaves. Repeat it to replace the default styles.",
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
RunArgument = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]


def _variants(
    rules: "Rules", files: list[str] | None, change: list[str] | None, settings: list[str] | None
) -> list["Rules"]:
    variants = [sim.load_rules(file, settings or ()) for file in files or ()]
    if change:
        name = ", ".join(map(shared_word, change))[:200]
        variants.append(sim.load_rules(sim.load_rules(rules, change), {"name": name}, warn=False))
    return variants


@study
def checkup(
    rules: "Rules",
    options: Options,
    files: Variants = None,
    change: Change = None,
    styles: Styles = None,
    pace: Annotated[
        float | None, Option(metavar="SECONDS", help="How long a turn takes at your table. Default: by the log, or 30.")
    ] = None,
    playtests: Annotated[
        Path | None, Option(metavar="FILE", help="Your log of real games, a row each, to hold against the simulated.")
    ] = None,
    learn: Learn = False,
    learn_games: LearnGames = None,
    settings: Settings = None,
) -> "Result":
    """List a game's problems, worst first. Start here.

    -n is for each style and number of players.
    """
    variants = _variants(rules, files, change, settings)
    return sim.checkup(
        rules, variants, styles=styles, pace=pace, playtests=playtests, learn=learn_games or learn, **options
    )


@study
def simulate(
    rules: "Rules",
    options: Options,
    lineup: Lineup = None,
    styles: Styles = None,
    fixed_seats: Annotated[bool, Option("--fixed-seats", help="Seat the strategies in the order given.")] = False,
    robust: Robust = 0,
) -> "Result":
    """See who wins, and whether the seats are fair."""
    return sim.simulate(rules, lineup, styles=styles, fixed_seats=fixed_seats, robust=robust, **options)


@study
def habits(
    rules: "Rules",
    options: Options,
    players: Annotated[
        str, Option(metavar="COUNTS", help="Such as 2,3,4. Default: the rules' own.", show_default=False)
    ] = "",
    styles: Styles = None,
) -> "Result":
    """Find which habits pay, and get a crib sheet.

    -n games confirm each habit.
    """
    return sim.habits(rules, players=players, styles=styles, **options)


@study
def tournament(
    rules: "Rules",
    options: Options,
    entrants: Annotated[list[str] | None, strategy_option("Default: random, greedy, expert and the habits.")] = None,
    against: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="Play each alone among this field only.")
    ] = None,
) -> "Result":
    """Rank some strategies by playing them against each other.

    -n is for all the line-ups together.
    """
    return sim.tournament(rules, entrants, against=against, **options)


@study
def sweep(rules: "Rules", options: Options, vary: Vary, lineup: Lineup = None, styles: Styles = None) -> "Result":
    """Try a rule, or a habit, at several values.

    Vary one or two rules, or parameters of the first strategy (strategy.rate=0:1:0.1). -n is for each value.
    """
    return sim.sweep(rules, lineup, vary, styles=styles, **options)


@study
def tune(
    rules: "Rules",
    options: Options,
    tuned: Annotated[str, strategy_option("The one to tune.")],
    against: Annotated[list[str] | None, Option(metavar="STRATEGY", help="The field. Default: greedy.")] = None,
    generations: Annotated[int, Option(metavar="N", help="Rounds of the search.")] = 25,
    trial_games: Annotated[str | None, Option(metavar="N", help="For each candidate. Default: -n / 25.")] = None,
    save: Save = None,
) -> "Result":
    """Search for a strategy's best settings.

    -n games confirm the result.
    """
    field = against or None
    return sim.tune(rules, tuned, field, generations=generations, trial_games=trial_games, save=save, **options)


@study
def train(
    rules: "Rules",
    options: Options,
    styles: Annotated[
        list[str] | None,
        Option("--style", metavar="STRATEGY", help="Measure it among these, and expert. Default: the usual styles."),
    ] = None,
    save: Save = None,
) -> "Result":
    """Let a player teach itself, and see if it finds a hole.

    -n games train it, and cannot be raised later.
    """
    return sim.train(rules, styles=styles, save=save, **options)


@study
def compare(
    rules: "Rules",
    options: Options,
    files: Variants = None,
    change: Change = None,
    lineup: Lineup = None,
    styles: Styles = None,
    retune: Annotated[bool, Option("--retune", help="Tune expert afresh under each set of rules.")] = False,
    robust: Robust = 0,
    learn: Learn = False,
    learn_games: LearnGames = None,
    settings: Settings = None,
) -> "Result":
    """See the game before and after a change.

    -n is for each line-up and set of rules.
    """
    variants = _variants(rules, files, change, settings)
    return sim.compare(
        rules, variants, lineup, styles=styles, retune=retune, robust=robust, learn=learn_games or learn, **options
    )


@study
def cards(rules: "Rules", options: Options, lineup: Lineup = None, styles: Styles = None) -> "Result":
    """Find which cards are too strong or too weak.

    -n is for each card and line-up.
    """
    return sim.cards(rules, lineup, styles=styles, **options)


@study
def balance(
    rules: "Rules",
    options: Options,
    vary: Vary,
    target: Annotated[
        list[str],
        Option(
            metavar="MEASURE=VALUE", help="Such as seat_advantage=0, strength:CARD=0, or turns=40:2 with a tolerance."
        ),
    ],
    lineup: Lineup = None,
    styles: Styles = None,
    save: Save = None,
) -> "Result":
    """Search for rules that meet a target, such as fair seats.

    -n games confirm each finalist.
    """
    return sim.balance(rules, lineup, vary, target, styles=styles, save=save, **options)


@study
def advise(
    position: str,
    options: Options,
    lineup: Annotated[
        list[str] | None, strategy_option("Who plays on, in seat order. Default: champion where it fits, else expert.")
    ] = None,
    settings: Settings = None,
) -> "Result":
    """Rank your options in a game that you are playing.

    -n is for each option.
    """
    return sim.advise(position, lineup, settings=settings or (), **options)


@app.command(cls=Jobs)
def play(
    source: Source,
    lineup: Annotated[list[str] | None, strategy_option("For the other seats, in order. Default: expert.")] = None,
    seat: Annotated[list[int] | None, Option(metavar="N", help="Yours; repeat it for more people. Default: 1.")] = None,
    seed: Seed = None,
    settings: Settings = None,
    out: Out = None,
    resume: Resume = False,
    trust: Trust = False,
) -> None:
    """Play a game yourself, in the terminal."""
    supervisor = Supervisor(trust=trust)
    options = supervisor.completed(Options(trust=trust, seed=seed, out=out, resume=resume))
    supervisor.run(partial(console.play, source, settings or (), seat or [1], lineup or (), options))


@supervised
def report(run: RunArgument, details: Details = False, as_json: Json = False) -> None:
    """Rebuild a run's report from its folder."""
    console.present(sim.open_run(run), as_json, report=True, details=details)


@app.command(cls=Jobs)
def replay(
    run: RunArgument,
    game: Annotated[int | None, Option(metavar="N", help="Its number in the run's rows, from 0.")] = None,
    pick: Annotated[
        str | None,
        Option(metavar="WHICH", help="typical (the default), closest, biggest-comeback, longest or unfinished."),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page that plays it, or with --review the report.")
    ] = None,
    gif: Annotated[Path | None, Option(metavar="FILE.gif", help="Write an animation.")] = None,
    jsonl: Annotated[Path | None, Option(metavar="FILE.jsonl", help="Write JSON Lines.")] = None,
    position: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Write the position at --turn or --step.")
    ] = None,
    turn: Annotated[int | None, Option(metavar="N", help="For --position: this turn's first decision.")] = None,
    step: Annotated[int | None, Option(metavar="N", help="For --position: a move, as the page counts them.")] = None,
    scores: Annotated[bool, Option("--scores", help="Show each option, with the strategy's score for it.")] = False,
    events: Annotated[
        Path | None, Option(metavar="FILE.parquet|.csv", help="Write a row for each event of many games.")
    ] = None,
    games: Annotated[
        str | None,
        Option("-n", "--games", metavar="N", help="For --events: only the first N. For --review: rollouts an option."),
    ] = None,
    review: Annotated[bool, Option("--review", help="Grade the decisions, and tell errors from luck.")] = False,
    judge: Annotated[str | None, Option(metavar="STRATEGY", help="Default: champion or expert.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For the luck of the rollouts.")] = None,
    threads: Annotated[int | None, Option(metavar="N", help="Default: every CPU.")] = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="Default: a new folder under runs/.")] = None,
    details: Details = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines in place of the narration.")] = False,
    trust: Trust = False,
) -> None:
    """Watch one game of a run, move by move."""
    supervisor = Supervisor(trust=trust)
    files = {".html": html, ".gif": gif, ".jsonl": jsonl, ".toml": position}
    if review or judge or out or threads or seed is not None:
        is_alone = review and not (events or scores or gif or jsonl or position)
        options = supervisor.completed(Options(trust=trust, games=games, seed=seed, out=out, threads=threads))
        supervisor.run(
            partial(console.present_review, run, game, pick, judge, html, is_alone, as_json, details, options)
        )
    elif events or games:
        is_alone = not (pick or as_json or any(files.values()))
        supervisor.run(partial(console.present_events, run, events, games, game, is_alone))
    else:
        at = {"turn": turn, "step": step}
        supervisor.run(partial(console.present_replay, run, game, pick, files, as_json, scores, at))


@supervised
def check(
    source: Annotated[
        str, Argument(metavar="RULES|POSITION", help="A game's name, your own game.py, a rules file or a position.")
    ],
    settings: Settings = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="For the picture. Default: a new folder under runs/.")
    ] = None,
    no_report: Annotated[bool, Option("--no-report", help="Skip the picture.")] = False,
    as_json: Json = False,
    trust: Trust = False,
) -> None:
    """Rehearse your game, or show what was understood of rules or a position."""
    console.present_check(source, settings or (), out, not no_report, as_json)


@supervised
def strategies(
    source: Annotated[str | None, Argument(metavar="[RULES]", help="One game; by default, both.")] = None,
) -> None:
    """List the built-in strategies and their parameters."""
    console.print_strategies(source)


@supervised
def house_rules(
    source: Annotated[str | None, Argument(metavar="[GAME]", help="One game; by default, both.")] = None,
    as_json: Json = False,
) -> None:
    """List the ready-made house rules and their parameters."""
    console.print_house_rules(source, as_json)


@supervised
def new(
    what: Annotated[
        Literal["game", "rules", "house-rule", "strategy", "position"],
        Argument(metavar="game|rules|house-rule|strategy|position"),
    ],
    game: Annotated[str, Argument(metavar="GAME", help="The game to copy, or that it is for.")],
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="my.toml; my.xlsx for rules in a workbook; my.py for a game, a house rule or a strategy.",
        ),
    ],
) -> None:
    """Write a game, rules, a house rule, a strategy or a position to edit."""
    print(console.write_starter(what, game, file))


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"insidelane {sim.__version__}")
        raise Exit


@app.callback()
def _root(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    for name in ("stdout", "stderr"):
        stream: Any = getattr(sys, name) or Path(os.devnull).open("w")
        # Not every terminal has ± and →, and Windows would give a file or a pipe an encoding that has neither.
        is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
        stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")
        setattr(sys, name, stream)
    # Imports, compiling and drawing make many objects and little garbage: looking for it took a fifth of a short run.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    app(prog_name="insidelane")


if __name__ == "__main__":
    main()
