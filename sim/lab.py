"""The workbench of a study: it holds the seed, the folder and the workers, and plays jobs."""

import hashlib
import json
import logging
import math
import secrets
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from sim.arena import Arena
from sim.errors import InputError
from sim.job import Job, Setup
from sim.limits import MAX_GAMES
from sim.measures import DEFAULT_MARGIN
from sim.options import NEW_FOLDER, Options, Progress, check_options, parse_count
from sim.result import RESULTS, Result, plain
from sim.runs.folder import LOCK, RunFolder, new_folder_under, write_file
from sim.runs.resuming import check_same_run
from sim.runs.runner import Task, Threads, Workers, run_tasks
from sim.runs.trial import Trial
from sim.stats import ALPHA, critical
from sim.streams import fresh_seed

log = logging.getLogger("insidelane")
R = TypeVar("R", bound=Result)
_PILOT_BLOCKS = 1000
_PILOT_ALLOWANCE = 1.15  # The pilot's own spread is only an estimate.
_SCORES = "search.jsonl"


def _identity(setup: Setup) -> str:
    described = replace(setup, entrants=tuple(replace(e, source="", code="", about="") for e in setup.entrants))
    return hashlib.sha256(json.dumps(described.as_dict()).encode()).hexdigest()[:12]


def widest_error(trials: Sequence[Trial]) -> float:
    """The largest standard error among the win rates by strategy, seat and start."""
    rates = (rate for trial in trials for by in ("strategy", "seat", "start") for rate in trial.tally.win_rates(by))
    return max(rate.error for rate in rates if rate.batches > 1)


class Lab:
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
        self._made_folder = False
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
        if (
            isinstance(error, InputError)
            and self.folder
            and self._description
            and not self._stored
            and not self._worth_keeping()
        ):
            for made in ("games", "trials", "boards"):
                shutil.rmtree(self.folder.path / made, ignore_errors=True)
            for made in ("run.json", _SCORES, LOCK):
                (self.folder.path / made).unlink(missing_ok=True)
            if self._made_folder:
                self.folder.path.rmdir()

    def _worth_keeping(self) -> bool:
        return self.path is not None and any(self.path.glob("**/part-*"))

    def open(self, setup: Setup, settings: dict[str, Any] | None = None) -> None:
        """Reach the workers and take the folder. `settings` must be the same when the run is resumed."""
        self.setup = setup
        description = {"kind": self.kind, **setup.as_dict(), "settings": plain(settings or {})}
        if self._stored and self.folder:
            check_same_run(self._stored, description, self.folder.path)
        self._workers = self._connect()
        self._exits.callback(self._workers.close)
        if self._options.get("out") == NEW_FOLDER:
            self.folder = RunFolder(new_folder_under(NEW_FOLDER.parent, f"{setup.rules.game}-{self.kind}"))
            self._made_folder = True
        if self.folder:
            self._take(self.folder)
            self._description = {**(self._stored or {}), **description, "command": self._options.get("command")}
            self.folder.describe(self._description)
            self._read_scores(self.folder.path / _SCORES)

    def _connect(self) -> Workers:
        if address := self._options.get("scheduler"):
            from sim.runs.cluster import Cluster

            return Cluster(address)
        return Threads(self._options.get("threads"))

    def _take(self, folder: RunFolder) -> None:
        try:
            self._made_folder |= not folder.path.exists()
            folder.path.mkdir(parents=True, exist_ok=True)
            self._exits.enter_context(FileLock(folder.path / LOCK, timeout=0))
        except Timeout:
            raise InputError(f"Another insidelane is writing to {folder.path}. Wait for it, or stop it.") from None
        except OSError as error:
            raise InputError(f"Cannot write in {folder.path}: {error.strerror}.") from None
        if not self._stored and not folder.is_empty:
            raise InputError(f"Another insidelane has just written to {folder.path}. Give a new --out.")

    def _read_scores(self, path: Path) -> None:
        for line in path.read_text().splitlines() if path.exists() else ():
            try:
                self._scores.update(json.loads(line))
            except ValueError:
                log.warning("A line of %s is damaged; its games will be played again.", path)

    def fresh_seed(self, purpose: str) -> int:
        return fresh_seed(self.seed, purpose)

    def size(self, default: int, pilot: Sequence[Job], error: Callable[[Sequence[Trial]], float] = widest_error) -> int:
        """The games to play: as given, as stored, or as many as the precision needs going by a pilot."""
        games, precision = self._options.get("games"), self._options.get("precision")
        if precision is not None:
            blocks = max(_PILOT_BLOCKS // len(pilot), 30)
            jobs = [job.with_seed(fresh_seed(job.setup.seed, "pilot")) for job in pilot]
            reach = critical(ALPHA, math.inf) * error(self._play_unstored(jobs, blocks, "Pilot"))
            blocks = max(math.ceil(blocks * _PILOT_ALLOWANCE * (100 * reach / precision) ** 2), 30)
            games = blocks * max(job.setup.block_size for job in pilot)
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

    def _run(self, tasks: Sequence[Task], title: str, total: int) -> None:
        assert self._workers is not None, "open() comes first"
        listener, done = self._options.get("progress"), total - sum(task.games_left for task in tasks)

        def advance(games: int) -> None:
            nonlocal done
            done += games
            if listener:
                listener(Progress(title, done, total, self.path))

        advance(0)
        run_tasks(tasks, self._workers, advance)

    def _play_unstored(self, jobs: Sequence[Job], blocks: int, title: str) -> list[Trial]:
        trials = [Trial(job.setup) for job in jobs]
        tasks = [trial.task(Arena(job), blocks, keep_rows=False) for trial, job in zip(trials, jobs, strict=True)]
        self._run(tasks, title, sum(task.games_left for task in tasks))
        return trials

    def play_main(self, arena: Arena, games: int) -> Trial:
        """Play the job whose rows are the folder's own."""
        trial, blocks = Trial(arena.setup, self.folder), arena.setup.blocks_for(games)
        task = trial.task(arena, blocks, keep_rows=True)
        self.record_size(blocks * arena.setup.block_size)
        self._run([task], "Playing", blocks * arena.setup.block_size)
        self.unfinished += trial.tally.unfinished
        return trial

    def play(self, jobs: Sequence[Job], blocks: int | Sequence[int], title: str = "Playing") -> list[Trial]:
        """Play jobs whose figures are reported. Each becomes a run folder of its own under trials/."""
        counts = [blocks] * len(jobs) if isinstance(blocks, int) else blocks
        keys = [(_identity(job.setup), count) for job, count in zip(jobs, counts, strict=True)]
        new = {key: job for key, job in zip(keys, jobs, strict=True) if key not in self._trials}
        tasks, total = [], 0
        for (name, count), job in new.items():
            folder, games = (
                self.folder and RunFolder(self.folder.path / "trials" / name),
                count * job.setup.block_size,
            )
            self._trials[name, count] = trial = Trial(job.setup, folder)
            tasks.append(trial.task(Arena(job), count, keep_rows=folder is not None))
            total += games
            if folder:
                folder.describe({"kind": "simulate", **job.setup.as_dict(), "settings": {}, "games": games})
        self._run(tasks, title, total)
        self.unfinished += sum(self._trials[key].tally.unfinished for key in new)
        return [self._trials[key] for key in keys]

    def score(self, jobs: Sequence[Job], blocks: int, read: Callable[[Trial], Any], title: str) -> list[Any]:
        """Play the jobs of a search, keeping only what `read` makes of each."""
        keys = [f"{_identity(job.setup)}-{blocks}" for job in jobs]
        new = {key: job for key, job in zip(keys, jobs, strict=True) if key not in self._scores}
        trials = self._play_unstored(list(new.values()), blocks, title)
        scores = plain(dict(zip(new, map(read, trials), strict=True)))
        self._scores.update(scores)
        if self.folder and scores:
            lines = (json.dumps({key: score}) + "\n" for key, score in self._scores.items())
            write_file(self.folder.path / _SCORES, "".join(lines))
        return [self._scores[key] for key in keys]

    def save(self, name: str, text: str) -> str | None:
        """Write a file into the folder, if there is one, and return its path."""
        if self.folder is None:
            return None
        write_file(self.folder.path / name, text)
        return str(self.folder.path / name)

    def result(self, facts: dict[str, Any], tables: dict[str, Any]) -> Result:
        """Finish a study. `games` and `unfinished` count the games behind its reported figures."""
        games = sum(trial.tally.games for trial in self._trials.values())
        facts = {"games": games, "unfinished": self.unfinished, "margin": self.margin, **facts}
        return self.finish(Result(self.kind, self.setup, plain(facts), tables))

    def finish(self, result: R) -> R:
        if self.unfinished:
            log.warning("%s games reached max_turns and are unfinished: they have no winner.", f"{self.unfinished:,}")
        result.folder = self.path
        self.save(RESULTS, result.stored())
        return result
