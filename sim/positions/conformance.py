"""Check that a game keeps the promises on which all else rests, by playing it at random."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from sim.common.errors import InsidelaneError
from sim.engine.outcome import SeatResult
from sim.engine.referee import CHOSE
from sim.engine.schema import Rules
from sim.engine.words import Data
from sim.matches.options import described
from sim.positions.files import read_position, write_position
from sim.positions.stepper import Snapshot, Stepper
from sim.rules.loading import load_rules

_LONGEST_TURN = 1000  # decisions
_MOST_TURNS = 300  # Random play can take thousands, and they show nothing new.


class _Fault(Exception):
    pass


def _seen(stepper: Stepper) -> Data:
    """All that the deciding seat is given."""
    return stepper.views.of(stepper.view.me) | {"options": described(stepper.words)}


def _require_same(first: Data, second: Data, fault: str) -> None:
    for key, value in first.items():
        if second.get(key) != value:
            raise _Fault(f"{fault}: {key} was {value}, and then {second.get(key)}.")


class _RandomGame:
    def __init__(self, rules: Rules, seed: int, samples: int) -> None:
        self._rules, self._seed, self._samples, self._random = rules, seed, samples, Random(seed)
        self._stepper = Stepper(rules)
        self._snapshots: list[Snapshot] = []  # at each decision, and at the end
        self._choices: list[int] = []
        self._record: list[Data] = []  # what was seen at each decision, and then the row

    def _some(self, snapshots: list[Snapshot]) -> list[Snapshot]:
        return self._random.sample(snapshots, min(self._samples, len(snapshots)))

    def plays_to_the_end(self) -> None:
        stepper, view = self._stepper, self._stepper.view
        self._snapshots.append(stepper.deal(self._seed))
        while stepper.control.is_paused:
            if view.me not in range(self._rules.players) or not 1 < view.option_count <= len(view.options):
                raise _Fault(f"In turn {view.turn}, seat {view.me + 1} is offered {view.option_count} options.")
            if view.turn > self._rules.house.max_turns or len(self._snapshots[-1].choices) > _LONGEST_TURN:
                raise _Fault(f"The game does not end: it is still going in turn {view.turn}.")
            self._record.append(_seen(stepper))
            self._choices.append(self._random.randrange(view.option_count))
            self._snapshots.append(stepper.go_on(self._snapshots[-1], self._choices[-1]))
        self._record.append(stepper.row())

    def has_a_consistent_outcome(self) -> None:
        outcome, players = self._stepper.state.referee.outcome, self._rules.players
        results, places = [SeatResult(each) for each in outcome.result[:players]], outcome.place[:players]
        winners = [seat for seat, result in enumerate(results, 1) if result == SeatResult.WON]
        if SeatResult.UNFINISHED in results:
            if any(results) or outcome.turns < self._rules.house.max_turns:
                raise _Fault(f"The game ends in turn {outcome.turns}, and not every seat has a result.")
        elif any(place != 1 + sum(other < place for other in places) for place in places) or any(
            results[one] > results[other] and places[one] >= places[other]
            for one, other in permutations(range(players), 2)
        ):
            raise _Fault(f"The places {places} do not fit the results {[each.name.lower() for each in results]}.")
        if outcome.winner != (winners[0] if len(winners) == 1 else 0):
            raise _Fault(f"The winner is seat {outcome.winner}, and the seats that won are {winners}.")

    def _unbroken(self, after: Snapshot | None) -> list[Data]:
        stepper, record = self._stepper, []
        with stepper.watched_by(lambda event, *_: record.append(_seen(stepper)) if event == CHOSE else None):
            stepper.deal(self._seed, 0, self._choices, after)
        return [*record, stepper.row()]

    def is_the_same_again(self) -> None:
        self._stepper.go_on(self._snapshots[-1])
        for after, how in ((self._stepper.copy_state(), "after another"), (None, "without a stop at each decision")):
            for first, second in zip(self._record, self._unbroken(after), strict=False):
                _require_same(first, second, f"The same seed and choices give another game when it is played {how}")

    def _redealt(self, snapshot: Snapshot) -> Iterator[Snapshot]:
        """With what the seat cannot see dealt afresh: at the decision, and if possible before its view was made."""
        stepper = self._stepper
        before = np.frombuffer(stepper.copy_state().start, np.uint8)
        yield stepper.go_on(snapshot, -1 - self._random.getrandbits(60))
        after, start = (np.frombuffer(each.start, np.uint8) for each in (stepper.copy_state(), snapshot))
        hidden, seat = before != after, stepper.view.me
        stepper.rewind(snapshot)
        if seat == stepper.view.me and not snapshot.choices and np.array_equal(start[hidden], before[hidden]):
            yield stepper.go_on(Snapshot(np.where(hidden, after, start).tobytes()))

    def leaks_nothing(self) -> None:
        decisions = self._snapshots[:-1]
        for snapshot in self._some(decisions) + self._some([each for each in decisions if not each.choices]):
            self._stepper.go_on(snapshot)
            seen = _seen(self._stepper)
            fault = f"In turn {seen['turn']}, seat {seen['seat'] + 1} sees something that a redeal changes"
            for _ in self._redealt(snapshot):
                _require_same(seen, _seen(self._stepper), fault)

    def _shown(self, snapshot: Snapshot) -> Data:
        stepper = self._stepper
        stepper.go_on(snapshot)
        is_paused = stepper.control.is_paused
        views = {f"seat {seat + 1}'s view": stepper.views.of(seat, is_paused) for seat in range(self._rules.players)}
        return (_seen(stepper) if is_paused else {"the outcome": stepper.results()}) | views

    def saves_and_loads(self) -> None:
        *decisions, end = self._snapshots
        self._stepper.go_on(end)
        ends = [end] if self._stepper.results() else []  # An unfinished game leaves nothing to load.
        with TemporaryDirectory() as folder:
            for number, snapshot in enumerate(decisions[:2] + self._some(decisions) + ends):
                path = write_position(self._rules, snapshot, Path(folder, f"{number}.toml"))
                shown = self._shown(snapshot)
                fault = f"A position of turn {self._stepper.view.turn} does not load as it was saved"
                _require_same(shown, self._shown(read_position(path, warn=False).snapshot), fault)


def faults_of(rules: Rules, games: int = 5, samples: int = 8) -> dict[str, str]:
    """By the name of each check that fails, what went wrong first. It tries `samples` positions of each game."""
    rules = load_rules(rules, {"rules.max_turns": min(rules.house.max_turns, _MOST_TURNS)}, warn=False)
    faults: dict[str, str] = {}
    for seed in range(games):
        game = _RandomGame(rules, seed, samples)
        for name, check in (
            ("play", game.plays_to_the_end),
            ("outcome", game.has_a_consistent_outcome),
            ("seeds", game.is_the_same_again),
            ("views", game.leaks_nothing),
            ("positions", game.saves_and_loads),
        ):
            try:
                check()
            except Exception as error:  # A game's own code may raise anything.
                told = str(error) if isinstance(error, _Fault | InsidelaneError) else repr(error)
                faults.setdefault(name, f"With seed {seed}: {told}")
                if name == "play":
                    break
    return faults
