"""The list of commands in --help, grouped by what the user wants to know."""

from typing import Any

from typer.core import TyperGroup

QUESTIONS = {
    "Is the game fair and fun?": ("checkup", "simulate", "cards", "train"),
    "What does my house rule do?": ("compare", "sweep", "balance", "house-rules"),
    "How should I play?": ("habits", "advise", "play", "tournament", "tune", "strategies"),
    "How do I enter my own game, rule or strategy?": ("new", "check"),
    "What happened in a run?": ("replay", "report"),
}


class Questions(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for question, names in QUESTIONS.items():
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(width), (self.commands[name].help or "").split("\n")[0]) for name in names]
                )
