"""One game of a run, move by move."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sim.common.display import Shown
from sim.common.errors import InputError
from sim.common.limits import MAX_CARDS
from sim.common.trust import trusting
from sim.common.words import number
from sim.engine.parts import required
from sim.engine.referee import CHOSE, DEALT
from sim.games.racing.events import EventLog, EventRow
from sim.games.racing.narrator import Step
from sim.games.registry import narrator_of, pieces_of
from sim.jit.records import rows_of
from sim.matches.match import Match, Setup
from sim.matches.scores import scores_of
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.positions.position import Position, position_at
from sim.positions.stepper import Stepper
from sim.results.fields import plain
from sim.results.kinds import Run
from sim.results.opening import stored_setup
from sim.runs.by_hand import KIND, stored_choices
from sim.runs.folder import RunFolder
from sim.runs.picking import pick_game, stored_row
from sim.runs.replaying import as_stored, check_row, watched_row
from sim.studies.events import Decoder
from sim.studies.opening import match_of

Trails = dict[int, list[int]]  # by seat, the cells that a car went through


@dataclass(frozen=True, repr=False)
class Replay(Shown):
    setup: Setup
    row: dict[str, Any]
    steps: list[Step]
    trails: Sequence[Trails] = ()  # by step

    @property
    def title(self) -> str:
        return f"{self.setup.rules.name}: game {self.row['game']} of seed {self.setup.seed}"

    @property
    def seats(self) -> list[str]:
        return [self.row[f"strategy_{seat + 1}"] for seat in range(self.setup.players)]

    def lines(self) -> Iterator[str]:
        """The narration, with each decision's options where they have been scored."""
        yield self.title
        for step in self.steps:
            yield step.line
            for asked in (each for each in step.decisions if "scores" in each):
                yield f"{'':11}  seat {asked['seat']}, {asked['decision']}:"
                for index, text in enumerate(asked["options"]):
                    score = number(asked["scores"][index], 2) if asked["scores"] else ""
                    yield f"{'':13}{'*' if index == asked['chosen'] else ' '} {score:>12}  {text}"

    def json_lines(self) -> Iterator[str]:
        """The game's row, and then each step."""
        yield json.dumps({"type": "game", "rules": self.setup.rules.name, "seed": self.setup.seed, **self.row})
        yield from (json.dumps({"type": "step", "step": index, **vars(step)}) for index, step in enumerate(self.steps))

    def position(self, step: int | None = None, *, turn: int | None = None) -> Position:
        """At the first decision from a step, or a turn, on."""
        if (step is None) == (turn is None):
            raise InputError("Give either the step or the turn of the position.")
        name, wanted, last = (
            ("step", step, len(self.steps) - 1) if turn is None else ("turn", turn, self.steps[-1].turn)
        )
        if wanted not in range(last + 1):
            raise InputError(f"This game's {name}s go up to {last}, so there is no {name} {wanted}.")
        before = self.steps[:step] if turn is None else [each for each in self.steps if each.turn < turn]
        stepper = Stepper(self.setup.rules)
        stepper.seat(self.setup, self.seats)
        choices = [asked["chosen"] for each in before for asked in each.decisions]
        snapshot = stepper.deal(self.setup.seed, self.row["game"] // self.setup.block_size, choices)
        return position_at(self.setup.rules, snapshot)

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, in {len(self.steps)} steps. {self.steps[-1].text}>"


class _Recorder:
    """Adds to the narrator's steps the cars in full, and if asked their events and the strategies' scores."""

    def __init__(self, setup: Setup, state: Any, in_full: bool, scored: Sequence[Strategy] = ()) -> None:
        self._setup, self._state, self._in_full, self._scored = setup, state, in_full, scored
        self.narrator, self._pieces = narrator_of(setup.rules, state, setup.names), pieces_of(setup.rules, state)
        self._log, self._rows = EventLog(), rows_of(EventRow, 2 * MAX_CARDS + 2)  # room for a deal
        self._log.rows, self._log.wanted = self._rows, -1
        self._logged: list[np.ndarray] = []
        self._steps_of_events: list[int] = []
        self._trails: defaultdict[int, Trails] = defaultdict(dict)
        self._cells: list[int] = []
        self._seats = range(setup.players)

    def _follow_cars(self, event: int) -> None:
        if self._cells or event == DEALT:
            cells = [*map(self.narrator.cell, self._seats)]
            if self._cells and cells != self._cells:
                for seat, (before, now) in enumerate(zip(self._cells, cells, strict=True)):
                    if before != now:
                        self._trails[len(self.narrator.steps)].setdefault(seat, [before]).append(now)
            self._cells = cells

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        steps, state = self.narrator.steps, self._state
        known = len(steps)
        self._follow_cars(event)
        self.narrator.hear(event, a, b, c)
        if event == CHOSE and self._scored:
            strategy = self._scored[state.referee.player_in[state.seen.me]]
            self.narrator.last_decision["scores"] = scores_of(strategy, state)
        if self._in_full:
            required(self._setup.game.events).note(state, self._log, event, a, b, c)
            self._logged.append(logged := self._rows[: self._log.count].copy())
            self._steps_of_events += [known + seat * (event == DEALT) for seat in logged["seat"].tolist()]
            self._log.count = 0
        self._fill_in(steps[known:])

    def _fill_in(self, steps: Sequence[Step]) -> None:
        for step in steps:
            hands = self._pieces.hands()
            step.house = self._pieces.keeping.view(None) if self._setup.rules.in_force else None
            for seat, car in enumerate(step.cars):
                car |= self._pieces.car(seat) | ({"hand": hands[seat]} if hands else {})

    def replay(self, row: dict[str, Any], is_over: bool = True) -> Replay:
        steps, known = self.narrator.steps, len(self.narrator.steps)
        self.narrator.finish(row["winner"], row["winner_strategy"], is_over)
        self._fill_in(steps[known:])
        if self._in_full:
            seated = np.array(
                [[self._setup.names.index(row[f"strategy_{seat + 1}"]) for seat in range(self._setup.players)]]
            )
            table = Decoder(self._setup).table(np.concatenate(self._logged), row["game"], seated)
            for index, event in zip(self._steps_of_events, plain(table), strict=True):
                steps[index].events.append({key: value for key, value in event.items() if value is not None})
        return Replay(self._setup, row, steps, [self._trails[index] for index in range(len(steps))])


def record(match: Match, game: int, in_full: bool = False, scores: bool = False) -> Replay:
    simulator = Simulator(match)
    state = simulator.new_state()
    recorder = _Recorder(match.setup, state, in_full, match.lineup if scores else ())
    return recorder.replay(watched_row(simulator, game, state, recorder.hear))


def _by_hand(folder: RunFolder) -> Replay:
    setup = stored_setup(folder)
    stepper = Stepper(setup.rules)
    stepper.seat(setup, setup.labels)
    recorder = _Recorder(setup, stepper.state, in_full=True)
    with stepper.watched_by(recorder.hear):
        stepper.deal(setup.seed, 0, [choice.option for choice in stored_choices(folder)])
    row = as_stored(setup, 0, stepper.row() | {"turns": stepper.view.turn})
    return recorder.replay(row, is_over=not stepper.control.is_paused)


def picked(
    run: Run | str | Path, game: int | None, pick: str | None, strategies: Sequence[Strategy] = (), **how: bool
) -> Replay:
    """`how` is for `record`."""
    trial, match = match_of(run, strategies)
    stored = stored_row(trial, pick_game(trial, pick or "typical") if game is None else game)
    replayed = record(match, stored["game"], **how)
    check_row(stored, replayed.row, trial.setup, match.setup)
    return replayed


def replay(
    run: Run | str | Path,
    game: int | None = None,
    pick: str | None = None,
    strategies: Sequence[Strategy] = (),
    *,
    scores: bool = False,
    trust: bool = False,
) -> Replay:
    """One game of a run or its folder, by number or by `pick` (typical by default).

    `strategies`, one a seat, are needed only for a folder whose strategies were not loaded from files.
    With `scores`, each decision has the score that its strategy gave each option.
    `trust` agrees to run the Python that the folder holds or names.
    """
    if game is not None and pick is not None:
        raise InputError("Give the game's number or a pick, not both.")
    with trusting(trust):
        if isinstance(run, str | Path) and RunFolder(Path(run)).description()["kind"] == KIND:
            if game or scores:
                raise InputError(f"{run} holds one game, number 0. It was played by hand, so it has no scores.")
            return _by_hand(RunFolder(Path(run)))
        return picked(run, game, pick, strategies, in_full=True, scores=scores)
