"""What an answer is made of, and whom it speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from reports.stories.notes.next_steps import Step
from sim.results.result import Result

MOST_LINES = 5


class Line(NamedTuple):
    claim: str
    figure: str = ""
    who: str = ""  # for whom it holds


@dataclass(frozen=True)
class Answer:
    headline: str
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was not found, or was left open
    table: pd.DataFrame | None = None  # of text, ready to show
    figures_of: str = ""  # the style whose figures the lines give, where there are several
    chart: str = ""  # the name of the one that shows it; by default the story's first
    next_step: Step | None = None  # by default the story's first
    # These are filled in for every study alike.
    caveats: list[str] = field(default_factory=list)  # only those that change the answer
    basis: str = ""

    def sentences(self) -> list[str]:
        lines = [
            line.claim + (f": {line.figure}" if line.figure else "") + (f" ({line.who})." if line.who else ".")
            for line in self.lines
        ]
        return [self.headline, *lines, *self.notes, *self.caveats, self.basis]

    def as_json(self) -> dict[str, object]:
        words, command = self.next_step or ("", "")
        texts = {"notes": self.notes, "caveats": self.caveats, "basis": self.basis}
        lines = [line._asdict() for line in self.lines]
        return {"headline": self.headline, "lines": lines, **texts, "next": {"words": words, "command": command}}


def whom(styles: Sequence[str], result: Result) -> str:
    """Some of a result's styles."""
    return "every style" if len(set(styles)) == len(result.each_style) > 1 else ", ".join(dict.fromkeys(styles))
