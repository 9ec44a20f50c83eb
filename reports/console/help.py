"""What --help prints: the commands by question, and each command's options by job, with an example."""

from contextvars import ContextVar
from typing import Any

from typer.core import TyperCommand, TyperGroup

from sim.common.context import set_to

typed_words = ContextVar[tuple[str, ...]]("typed_words", default=())  # of the command that is running
OPENING = """Find out whether a board game is fair, which card is too strong, and what a rule does to it.

\b
Most people need only these:
  insidelane checkup fast111                  # what is wrong with the game?
  insidelane compare formula-c --change rules.laps=2    # what does this do?
  insidelane new game duel my-game.py         # begin a game of your own
  insidelane cards my-game.py                 # which card is too strong?

The games: fast111 (Fast 111's) and formula-c (Formula C Minus); pig, snakes-and-ladders, shut-the-box, tic-tac-toe, \
ur, kuhn-poker, goofspiel, crazy-eights, whist, duel, wildfire and harbour; or your own file.
"""
QUESTIONS = {
    "Is the game fair and fun?": ("checkup", "simulate", "cards", "train"),
    "What does my house rule do?": ("compare", "sweep", "balance", "house-rules"),
    "How should I play?": ("habits", "advise", "play", "tournament", "tune", "strategies"),
    "How do I enter my own game, rule or strategy?": ("new", "check"),
    "What happened in a run?": ("replay", "report"),
}
EXAMPLES = {
    "checkup": ["checkup fast111", "checkup formula-c --change rules.laps=2"],
    "simulate": ["simulate fast111 -s expert -s greedy"],
    "cards": ["cards duel"],
    "train": ["train fast111 --save player.toml"],
    "compare": ["compare fast111 --change rules.exact_finish=true"],
    "sweep": ["sweep formula-c --vary rules.laps=1,2,3"],
    "balance": ["balance fast111 --target seat_advantage=0 --vary rules.head_start.4=0:3:1"],
    "house-rules": ["house-rules formula-c"],
    "habits": ["habits fast111"],
    "advise": ["new position fast111 tonight.toml", "advise tonight.toml"],
    "play": ["play formula-c"],
    "tournament": ["tournament fast111 -s greedy -s attacker -s expert"],
    "tune": ["tune fast111 -s blocker --save tuned.toml"],
    "strategies": ["strategies fast111"],
    "new": ["new game duel my-game.py", "new rules fast111 my-rules.toml"],
    "check": ["check duel"],
    "replay": ["replay runs/mine --html game.html", "replay runs/mine --game 3 --review"],
    "report": ["report runs/mine --details"],
}
# By a parameter's name. Those that are not here say what to study.
_JOBS = {
    "Who plays": "lineup styles fixed_seats entrants against tuned retune learn learn_games seat",
    "How many games": "games precision seed margin generations trial_games",
    "What it prints and saves": "details as_json save out no_report quiet",
    "How it runs": "resume threads scheduler trust uncompiled",
}
_JOBS_OF_REPLAY = {
    "Which game": "game pick",
    "Watch it, or save a position": "html gif scores jsonl as_json position turn step",
    "Review its decisions": "review judge details seed threads out",
    "List the events of many games": "events",
    "Others": "games trust",
}


class Questions(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.with_resource(set_to(typed_words, tuple(args)))
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for question, names in QUESTIONS.items():
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(width), (self.commands[name].help or "").split("\n")[0]) for name in names]
                )


class Jobs(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("For example"):
            for line in EXAMPLES[self.name or ""]:
                formatter.write(f"  insidelane {line}\n")
        jobs = {job: names.split() for job, names in (_JOBS_OF_REPLAY if self.name == "replay" else _JOBS).items()}
        shown = {each.name: record for each in self.params if (record := each.get_help_record(ctx))}
        first = [name for name in shown if not any(name in names for names in jobs.values())]
        for job, names in {"The run" if "run" in first else "The game and the question": first, **jobs}.items():
            if records := [shown[name] for name in names if name in shown]:
                with formatter.section(job):
                    formatter.write_dl(records)
