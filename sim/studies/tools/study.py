"""A study under way: it holds the seed, the folder and the workers, and plays matches."""

import logging
import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from sim.common.errors import InputError
from sim.common.files import write_file
from sim.common.limits import MAX_GAMES
from sim.engine.streams import fresh_seed
from sim.matches.match import Match, Setup
from sim.matches.simulator import Simulator
from sim.runs.folder import RunFolder, new_folder_under
from sim.runs.result import RESULTS, Result, plain
from sim.runs.runner import Backlog, Threads, Workers, play_backlogs
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, critical
from sim.stats.measures import DEFAULT_MARGIN
from sim.studies.tools.options import NEW_FOLDER, Options, Progress, check_options, parse_count
from sim.studies.tools.resuming import check_same_run

log = logging.getLogger("insidelane")
R = TypeVar("R", bound=Result)
_PILOT_BLOCKS = 1000
_PILOT_ALLOWANCE = 1.15  # The pilot's own spread is only an estimate.


def widest_error(trials: Sequence[Trial]) -> float:
    """The largest standard error among the win rates by strategy, seat and start."""
    rates = (rate for trial in trials for by in ("strategy", "seat", "start") for rate in trial.totals.win_rates(by))
    return max(rate.error for rate in rates if rate.batches > 1)


class Study:
    """Use as a context manager. Nothing is written before `open`, and bad input before any part leaves nothing."""

    def __init__(self, kind: str, options: Options) -> None:
        check_options(options)
        self.kind, self._options = kind, options
        self.margin = options.get("margin", DEFAULT_MARGIN)
        out, seed = options.get("out"), options.get("seed")
        self.folder = None if out is None or out == NEW_FOLDER else RunFolder(Path(out))
        self._stored = self._find_stored()
        if seed is None:
            seed = self._stored["seed"] if self._stored else secrets.randbelow(10**9)
        self.seed = int(seed)
        self.unfinished = 0
        self._description: dict[str, Any] = {}
        self._scores: dict[str, Any] = {}
        self._trials: dict[tuple[str, int], Trial] = {}
        self._workers: Workers | None = None
        self._exits = ExitStack()

    def _find_stored(self) -> dict[str, Any] | None:
        if self.folder is None:
            return None
        if self.folder.is_empty:
            if self._options.get("resume"):
                log.warning("%s holds no run to resume, so a new one begins.", self.folder.path)
            return None
        if not self._options.get("resume"):
            hint = ", or add --resume to go on with that run" if self.folder.is_run else ""
            raise InputError(f"{self.folder.path} is not empty and is never overwritten. Give a new --out{hint}.")
        return self.folder.description()

    @property
    def path(self) -> Path | None:
        return self.folder.path if self.folder else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._exits.close()
        if isinstance(error, InputError) and self.folder and self._description and not self._stored:
            self.folder.discard_if_no_games()

    def open(self, setup: Setup, settings: dict[str, Any] | None = None) -> None:
        """Fingerprint the workers and take the folder. `settings` must be the same when the run is resumed."""
        self.setup = setup
        description = {"kind": self.kind, **setup.as_dict(), "settings": plain(settings or {})}
        if self._stored and self.folder:
            check_same_run(self._stored, description, self.folder.path)
        self._workers = self._connect()
        self._exits.callback(self._workers.close)
        if self._options.get("out") == NEW_FOLDER:
            self.folder = RunFolder(
                new_folder_under(NEW_FOLDER.parent, f"{setup.rules.game}-{self.kind}"), is_ours=True
            )
        if self.folder:
            self._exits.enter_context(self.folder.taken(is_new=not self._stored))
            self._description = {**(self._stored or {}), **description, "command": self._options.get("command")}
            self.folder.describe(self._description)
            self._scores = self.folder.scores()

    def _connect(self) -> Workers:
        if address := self._options.get("scheduler"):
            from sim.runs.cluster import Cluster

            return Cluster(address)
        return Threads(self._options.get("threads"))

    def fresh_seed(self, purpose: str) -> int:
        return fresh_seed(self.seed, purpose)

    def size(
        self, default: int, pilot: Sequence[Match], error: Callable[[Sequence[Trial]], float] = widest_error
    ) -> int:
        """The games to play: as given, as stored, or as many as the precision needs going by a pilot."""
        games, precision = self._options.get("games"), self._options.get("precision")
        if precision is not None:
            blocks = max(_PILOT_BLOCKS // len(pilot), 30)
            matches = [match.with_seed(fresh_seed(match.setup.seed, "pilot")) for match in pilot]
            reach = critical(ALPHA, math.inf) * error(self._play_unstored(matches, blocks, "Pilot"))
            blocks = max(math.ceil(blocks * _PILOT_ALLOWANCE * (100 * reach / precision) ** 2), 30)
            games = blocks * max(match.setup.block_size for match in pilot)
            if games > MAX_GAMES:
                raise InputError(f"That precision needs {games:,} games; the limit is {MAX_GAMES:,}.")
            log.info("A precision of ±%g percentage points needs %s games.", precision, f"{games:,}")
        elif games is None:
            games = (self._stored or {}).get("games", default)
        if parse_count(games) > self._description.get("games", 0):
            self.record_size(parse_count(games))
        return parse_count(games)

    def record_size(self, games: int) -> None:
        if self.folder:
            self._description["games"] = games
            self.folder.describe(self._description)

    def _run(self, backlogs: Sequence[Backlog], title: str, total: int) -> None:
        assert self._workers is not None, "open() comes first"
        listener, done = self._options.get("progress"), total - sum(backlog.games_left for backlog in backlogs)

        def advance(games: int) -> None:
            nonlocal done
            done += games
            if listener:
                listener(Progress(title, done, total, self.path))

        advance(0)
        play_backlogs(backlogs, self._workers, advance)

    def _play_unstored(self, matches: Sequence[Match], blocks: int, title: str) -> list[Trial]:
        trials = [Trial(match.setup) for match in matches]
        backlogs = [
            trial.backlog(Simulator(match), blocks, keep_rows=False)
            for trial, match in zip(trials, matches, strict=True)
        ]
        self._run(backlogs, title, sum(backlog.games_left for backlog in backlogs))
        return trials

    def play_main(self, simulator: Simulator, games: int) -> Trial:
        """Play the match whose rows are the folder's own."""
        trial, blocks = Trial(simulator.setup, self.folder), simulator.setup.blocks_for(games)
        backlog = trial.backlog(simulator, blocks, keep_rows=True)
        self.record_size(blocks * simulator.setup.block_size)
        self._run([backlog], "Playing", blocks * simulator.setup.block_size)
        self.unfinished += trial.totals.unfinished
        return trial

    def play(self, matches: Sequence[Match], blocks: int | Sequence[int], title: str = "Playing") -> list[Trial]:
        """Play matches whose figures are reported. Each becomes a run folder of its own under trials/."""
        counts = [blocks] * len(matches) if isinstance(blocks, int) else blocks
        keys = [(match.setup.identity, count) for match, count in zip(matches, counts, strict=True)]
        new = {key: match for key, match in zip(keys, matches, strict=True) if key not in self._trials}
        backlogs, total = [], 0
        for (name, count), match in new.items():
            folder, games = (
                self.folder and RunFolder(self.folder.path / "trials" / name),
                count * match.setup.block_size,
            )
            self._trials[name, count] = trial = Trial(match.setup, folder)
            backlogs.append(trial.backlog(Simulator(match), count, keep_rows=folder is not None))
            total += games
            if folder:
                folder.describe({"kind": "simulate", **match.setup.as_dict(), "settings": {}, "games": games})
        self._run(backlogs, title, total)
        self.unfinished += sum(self._trials[key].totals.unfinished for key in new)
        return [self._trials[key] for key in keys]

    def score(self, matches: Sequence[Match], blocks: int, read: Callable[[Trial], Any], title: str) -> list[Any]:
        """Play the matches of a search, keeping only what `read` makes of each."""
        keys = [f"{match.setup.identity}-{blocks}" for match in matches]
        new = {key: match for key, match in zip(keys, matches, strict=True) if key not in self._scores}
        trials = self._play_unstored(list(new.values()), blocks, title)
        scores = plain(dict(zip(new, map(read, trials), strict=True)))
        self._scores.update(scores)
        if self.folder and scores:
            self.folder.keep_scores(self._scores)
        return [self._scores[key] for key in keys]

    def save(self, name: str, text: str) -> str | None:
        """Write a file into the folder, if there is one, and return its path."""
        if self.folder is None:
            return None
        write_file(self.folder.path / name, text)
        return str(self.folder.path / name)

    def result(self, facts: dict[str, Any], tables: dict[str, Any]) -> Result:
        """Finish a study. `games` and `unfinished` count the games behind its reported figures."""
        games = sum(trial.totals.games for trial in self._trials.values())
        facts = {"games": games, "unfinished": self.unfinished, "margin": self.margin, **facts}
        return self.finish(Result(self.kind, self.setup, plain(facts), tables))

    def finish(self, result: R) -> R:
        if self.unfinished:
            log.warning("%s games reached max_turns and are unfinished: they have no winner.", f"{self.unfinished:,}")
        result.folder = self.path
        self.save(RESULTS, result.stored())
        return result
