"""A game that people play against the strategies. Its folder holds every move, so it can be replayed without them."""

import json
from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

from sim.common.errors import InputError, ReplayMismatch
from sim.common.files import read_json, write_file
from sim.common.words import counted
from sim.engine.narrator import Narrator, Step
from sim.engine.referee import CHOSE
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.positions.files import Situation
from sim.positions.stepper import Snapshot, Stepper, require_one_race
from sim.runs.folder import RunFolder

PERSON, KIND, _MOVES = "person", "play", "moves.json"


class Choice(NamedTuple):
    seat: int  # from 1
    option: int  # its index
    text: str


def stored_choices(folder: RunFolder) -> list[Choice]:
    path = folder.path / _MOVES
    try:
        choices = [Choice(**move) for move in read_json(path)["moves"]] if path.exists() else []
    except (KeyError, TypeError):
        raise InputError(f"{path} is damaged.") from None
    if not all(type(choice.option) is int and 0 <= choice.option < 2**31 for choice in choices):
        raise InputError(f"{path} is damaged.")
    return choices


def match_with_people(
    rules: Rules, seats: Sequence[int], strategies: Sequence[Strategy], adviser: Strategy, seed: int
) -> Match:
    """`seats` are the people's, from 1. The strategies take the others in order, and the last fills the rest."""
    require_one_race(rules, "A game by hand", "Add --set {key}=1, and play the races one by one.")
    if not seats or len(set(seats)) < len(seats) or not set(seats) <= set(range(1, rules.players + 1)):
        raise InputError(f"Give each person's seat once, from 1 to {rules.players}.")
    if len(strategies) > max(rules.players - len(seats), 1):
        raise InputError(
            f"{len(strategies)} strategies were given for {counted(rules.players - len(seats), 'free seat')}."
        )
    # The adviser in a person's seat is never asked, except to suggest a move.
    person, others = adviser.named(PERSON), chain(strategies, repeat(strategies[-1]))
    return Match(rules, [person if seat in seats else next(others) for seat in range(1, rules.players + 1)], seed, True)


class GameByHand:
    """Each change plays the game again from the deal, so that undoing needs nothing of its own."""

    def __init__(self, match: Match, folder: RunFolder) -> None:
        self.setup, self.folder, self.simulator = match.setup, folder, Simulator(match)
        self.people = [seat for seat, label in enumerate(self.setup.labels) if label == PERSON]
        self._stepper = Stepper(self.setup.rules, self.simulator)
        control = self._stepper.control
        control.scripted_seats = control.pausing_seats = sum(1 << seat for seat in self.people)
        stored = stored_choices(folder)
        self._answers = [[choice.option] for choice in stored if choice.seat - 1 in self.people]
        self._play(stored)

    def _narrate(self, viewer: int) -> tuple[Narrator, list[Choice], Snapshot]:
        stepper, choices = self._stepper, []
        narrator = stepper.narrator(self.setup.names, viewer)

        def listen(event: int, a: int, b: int, c: int) -> None:
            if event == CHOSE:
                choices.append(Choice(stepper.view.me + 1, a, stepper.words.deed(stepper.words.options()[a])))
            narrator.hear(event, a, b, c)

        with stepper.watched_by(listen):
            snapshot = stepper.deal(self.setup.seed, 0, [option for answer in self._answers for option in answer])
        return narrator, choices, snapshot

    def _play(self, stored: Sequence[Choice] = ()) -> None:
        view, viewer = self._stepper.view, self.people[0]
        narrator, choices, snapshot = self._narrate(viewer)
        self.is_over = not self._stepper.control.is_paused
        if not self.is_over and view.me != viewer:
            narrator, choices, snapshot = self._narrate(viewer := view.me)
        if [each[:2] for each in choices[: len(stored)]] != [each[:2] for each in stored]:
            raise ReplayMismatch(f"The moves in {self.folder.path} no longer come out the same, so it cannot go on.")
        if self.is_over:
            narrator.finish(self._stepper.results())
        self.steps: list[Step] = narrator.steps
        self.situation = Situation(self.setup.rules, snapshot, viewer)
        moves = ",\n".join(json.dumps(choice._asdict(), ensure_ascii=False) for choice in choices)
        write_file(self.folder.path / _MOVES, f'{{"moves": [\n{moves}\n]}}\n')

    def answer(self, *options: int) -> None:
        """One option, or all those of a move."""
        self._answers.append(list(options))
        self._play()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        if not self._answers:
            return False
        self._answers.pop()
        self._play()
        return True
