"""One game of a run, move by move."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reports.games.changed_rules import changes_in_words
from reports.games.series import after_race, after_series, before_race, player_names
from sim.common.display import Shown
from sim.common.errors import InputError
from sim.common.trust import trusting
from sim.common.words import number
from sim.engine.game import Columns
from sim.engine.narrator import Mark, Narrator, Step
from sim.engine.parts import required
from sim.engine.referee import CHOSE
from sim.engine.words import Data
from sim.matches.match import Match, Setup
from sim.matches.scores import scores_of
from sim.matches.series import Championships, Race
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.positions.position import Position, position_at
from sim.positions.stepper import Stepper
from sim.results.fields import plain
from sim.results.kinds import Run
from sim.results.opening import stored_setup
from sim.results.result import RESULTS
from sim.results.review import Review
from sim.runs.by_hand import KIND, stored_choices
from sim.runs.folder import RunFolder
from sim.runs.picking import pick_game, stored_row
from sim.runs.replaying import as_stored, check_row
from sim.studies.events import Decoder
from sim.studies.opening import match_of


@dataclass(frozen=True, repr=False)
class Replay(Shown):
    setup: Setup
    row: Data
    steps: list[Step]
    races: Sequence[Race] = ()  # of a series

    @property
    def title(self) -> str:
        return f"{self.setup.rules.name}: game {self.row['game']} of seed {self.setup.seed}"

    @property
    def seats(self) -> list[str]:
        return [self.row[f"strategy_{seat + 1}"] for seat in range(self.setup.players)]

    def seats_in(self, race: int) -> list[str]:
        """The strategies in one race of a series."""
        return [self.seats[player] for player in self.races[race - 1].players[:, 0]]

    def lines(self) -> Iterator[str]:
        """The changes of rules and the narration, with each decision's options where they have been scored."""
        return (line for line, _ in self.marked_lines())

    def marked_lines(self) -> Iterator[tuple[str, list[Mark]]]:
        yield self.title, []
        for change in changes_in_words(self.setup.rules):
            yield f"{'Rules':>9}  {change}", []
        for step in self.steps:
            yield step.line, step.marks
            for asked in (each for each in step.decisions if "scores" in each):
                yield f"{'':11}  seat {asked['seat']}, {asked['decision']}:", []
                for index, text in enumerate(asked["options"]):
                    score = number(asked["scores"][index], 2) if asked["scores"] else ""
                    yield f"{'':13}{'*' if index == asked['chosen'] else ' '} {score:>12}  {text}", []

    def json_lines(self) -> Iterator[str]:
        """The game's row, and then each step."""
        yield json.dumps({"type": "game", "rules": self.setup.rules.name, "seed": self.setup.seed, **self.row})
        for index, step in enumerate(self.steps):
            race = {"race": step.race} if step.race else {}
            yield json.dumps({"type": "step", "step": index, **race, **step.as_json()})

    def position(self, step: int | None = None, *, turn: int | None = None) -> Position:
        """At the first decision from a step, or a turn, on."""
        if (step is None) == (turn is None):
            raise InputError("Give either the step or the turn of the position.")
        if self.races and turn is not None:
            raise InputError("Each race of a series counts its own turns. Give the step, which the page calls a move.")
        name, wanted, last = (
            ("step", step, len(self.steps) - 1) if turn is None else ("turn", turn, self.steps[-1].turn)
        )
        if wanted not in range(last + 1):
            raise InputError(f"This game's {name}s go up to {last}, so there is no {name} {wanted}.")
        before = self.steps[:step] if turn is None else [each for each in self.steps if each.turn < turn]
        rules, seed, seats = self.setup.rules.one_race, self.setup.seed, self.seats
        stepper = Stepper(rules)
        if self.races:
            race = self.races[self.steps[required(step)].race - 1]
            before = [each for each in before if each.race == race.number]
            seed, seats = race.seed, self.seats_in(race.number)
            if race.starts is not None:
                stepper.state.starts.given = race.starts[:, 0]
        stepper.seat(self.setup, seats)
        choices = [asked["chosen"] for each in before for asked in each.decisions]
        snapshot = stepper.deal(seed, self.row["game"] // self.setup.block_size, choices)
        return position_at(rules, snapshot)

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, in {len(self.steps)} steps. {self.steps[-1].text}>"


def _add_events(setup: Setup, game: int, narrator: Narrator) -> None:
    seated = narrator.views.state.referee.outcome.strategy[: setup.players]
    table = Decoder(setup).of_one_game([logged for _, logged in narrator.logged], game, seated)
    for (index, _), event in zip(narrator.logged, plain(table), strict=True):
        narrator.steps[index].events.append({key: value for key, value in event.items() if value is not None})


def _told(
    simulator: Simulator, game: int, race: Race | None, in_full: bool, scores: bool
) -> tuple[dict[str, int], list[Step]]:
    """The row and the steps of a game, or of one race of it."""
    match, setup, state = simulator.match, simulator.setup, simulator.new_state()
    narrator = simulator.game.narrator_of(setup.rules.one_race, state, setup.names)

    def hear(event: int, a: int, b: int, c: int) -> None:
        narrator.hear(event, a, b, c)
        if scores and event == CHOSE:
            narrator.decisions[-1]["scores"] = scores_of(match.lineup[state.referee.player_in[state.seen.me]], state)

    row = simulator.watch(game, state, hear, race=race)
    narrator.finish(simulator.game.results_of(state))
    if in_full and narrator.logged:
        _add_events(setup, game, narrator)
    return row, narrator.steps


def _record_series(simulator: Simulator, game: int, in_full: bool, scores: bool) -> Replay:
    setup, steps, races = simulator.setup, list[Step](), list[Race]()
    series = Championships(setup, game, game + 1)

    def play(race: Race) -> Columns:
        row, told = _told(simulator, game, race, in_full, scores)
        told[0].text = f"{before_race(race, required(setup.rules.series).races)} {told[0].text}"
        for step in told:
            step.race = race.number
        steps.extend(told)
        return {name: np.array([value]) for name, value in row.items()}

    for race in series.races(play):
        races.append(race)
        steps[-1].text += f" {after_race(series.table)}"
    row = as_stored(setup, game, {name: values[0].item() for name, values in series.columns().items()})
    replayed = Replay(setup, row, steps, races)
    steps[-1].text += f" {after_series(series.table, player_names(replayed.seats))}"
    return replayed


def record(match: Match, game: int, in_full: bool = False, scores: bool = False) -> Replay:
    """`in_full` gives the steps their events."""
    if match.setup.rules.series:
        return _record_series(Simulator(match), game, in_full, scores)
    row, steps = _told(Simulator(match), game, None, in_full, scores)
    return Replay(match.setup, as_stored(match.setup, game, row), steps)


def _from_choices(setup: Setup, labels: Sequence[str], game: int, choices: Sequence[int]) -> Replay:
    """It needs no strategies. `labels` say who sat where."""
    stepper = Stepper(setup.rules)
    stepper.seat(setup, labels)
    narrator = stepper.narrator(setup.names)
    with stepper.watched_by(narrator.hear):
        stepper.deal(setup.seed, game // setup.block_size, choices)
    row = as_stored(setup, game, stepper.row() | {"turns": stepper.view.turn})
    narrator.finish(stepper.results(), is_over=not stepper.control.is_paused)
    if narrator.logged:
        _add_events(setup, game, narrator)
    return Replay(setup, row, narrator.steps)


def _by_hand(folder: RunFolder) -> Replay:
    setup = stored_setup(folder)
    return _from_choices(setup, setup.labels, 0, [choice.option for choice in stored_choices(folder)])


def picked(
    run: Run | Review | str | Path, game: int | None, pick: str | None, strategies: Sequence[Strategy] = (), **how: bool
) -> Replay:
    """`how` is for `record`. A review has only its own game."""
    if isinstance(run, Review):
        if (played := run.played) is None:
            raise InputError(
                "This review is from an earlier release, and did not keep its game. Replay it from its run."
            )
        setup = Setup.from_dict(played["setup"], RESULTS)
        return _from_choices(setup, played["labels"], run.reviewed_game, played["choices"])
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
