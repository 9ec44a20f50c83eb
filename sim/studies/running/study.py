"""A study under way: it holds the seed, the folder and the workers, and plays matches."""

import logging
import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, TypeVar

from sim.common import display
from sim.common.context import set_to
from sim.common.counts import parse_count
from sim.common.cpus import cpu_limit, usable_cpus
from sim.common.errors import InputError
from sim.common.files import require_new_file, write_file
from sim.common.limits import MAX_GAMES
from sim.common.sharing import command_to_repeat, shared_word, with_words
from sim.common.trust import trusting
from sim.engine.streams import fresh_seed
from sim.jit.compiler import uncompiled
from sim.matches.fitting import learning_progress
from sim.matches.match import Match, Setup
from sim.matches.plugin_files import remember_file
from sim.matches.revision import LEARNED_STEERING, revision_as_begun, revision_in_use
from sim.matches.simulator import Simulator
from sim.results.fields import plain
from sim.results.result import RESULTS, R, Result
from sim.runs.folder import RISK_SHARE, RunFolder, new_folder_under
from sim.runs.runner import Backlog, Threads, Workers, play_backlogs
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, Ratio, critical
from sim.stats.judging import DEFAULT_MARGIN
from sim.stats.looks import Look
from sim.studies.running.commands import keep_player, keep_rules
from sim.studies.running.options import NEW_FOLDER, Options, Progress, check_options
from sim.studies.running.resuming import check_same_run
from sim.studies.running.rule_use import rule_use
from sim.studies.running.scoring import Scoring
from sim.studies.running.trials import Trials

log = logging.getLogger("insidelane")
S = TypeVar("S")
_KINDS_THAT_KEEP_NO_GAMES = {"advise", "review"}
_AFFORDABLE_WORK, _WORK_A_PLAYOUT, _FEWEST_GAMES = 4e9, 2000, 400  # the first is about ten seconds of one core
_PILOT_BLOCKS = 1000
_MOST_GROWTH = 4  # The range of a rate near 0 or 1 shrinks faster than others, so one leap could be far too long.
_PILOT_ALLOWANCE = 1.15  # The pilot's own spread is only an estimate.


class Basis(TypedDict):
    """The fields that say what a result is of, and count the games behind its reported figures."""

    setup: Setup
    game_count: int
    unfinished: int
    margin: float


class _Count(NamedTuple):
    games: int
    unfinished: int

    @classmethod
    def of(cls, trial: Trial) -> Self:
        return cls(trial.totals.games, trial.totals.unfinished)


def _win_rates(trials: Sequence[Trial]) -> Iterator[Ratio]:
    for trial in trials:
        for grouping in ("strategy", "seat", "start") if trial.setup.game.board else ("strategy", "seat"):
            yield from trial.totals.win_rates(grouping)


def widest_error(trials: Sequence[Trial]) -> float:
    """The largest standard error among the win rates by strategy, seat and start."""
    return max(rate.error for rate in _win_rates(trials) if rate.batches > 1)


def widest_reach(trials: Sequence[Trial]) -> float:
    """How far the widest of their 95% ranges reaches from its win rate."""
    return max(rate.estimate().reach for rate in _win_rates(trials) if rate.batches)


Reach = Callable[[Sequence[Trial]], float]


class Study:
    """Use as a context manager. Nothing is written before `open`, and bad input before any part leaves nothing."""

    def __init__(self, kind: str, options: Options) -> None:
        check_options(options)
        if options.get("uncompiled"):
            options = options | {"threads": 1, "scheduler": None, "progress": None}
        self.kind, self._options = kind, options
        self.margin = options.get("margin", DEFAULT_MARGIN)
        out, seed = options.get("out"), options.get("seed")
        self.folder = None if out is None or out == NEW_FOLDER else RunFolder(Path(out))
        self._stored = self._find_stored()
        if seed is None:
            seed = self._stored["seed"] if self._stored else secrets.randbelow(10**9)
        self.seed = int(seed)
        self._description: dict[str, Any] = {}
        self._scores: dict[str, Any] = {}
        self._counted: defaultdict[object, dict[str, _Count]] = defaultdict(dict)  # by part of the result, and trial
        self._part: object = None
        self._with_rules: dict[str, tuple[Match, int]] = {}  # reported matches with house rules, and their games
        self._trust: dict[object, dict[str, Any]] = {}  # of each learned player, under each set of rules
        self.settled: dict[object, list[Trial]] = {}  # see stages.py
        self.stops_early = False
        self._workers: Workers | None = None
        self._exits = ExitStack()
        self._listener = options.get("progress")
        if "progress" not in options and display.in_a_notebook():
            self._listener = display.drawing().progress_bar()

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
        self._exits.enter_context(cpu_limit(self._options.get("threads")))
        self._exits.enter_context(trusting(self._options.get("trust")))
        self._exits.enter_context(uncompiled(bool(self._options.get("uncompiled"))))
        self._exits.enter_context(set_to(learning_progress, self.report))
        self._exits.enter_context(revision_as_begun(self._stored))
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._exits.close()
        if isinstance(error, InputError) and self.folder and self._description and not self._stored:
            self.folder.discard_if_no_games()

    def open(self, setup: Setup, settings: Mapping[str, object] | None = None) -> None:
        """Start the workers and take the folder. `settings` must be the same when the run is resumed."""
        self.setup = setup
        if self._options.get("uncompiled") and not setup.game.own_text:
            raise InputError(f"Only a game of your own can run uncompiled, and {setup.rules.game} cannot.")
        description = {"kind": self.kind, **setup.as_dict(), "settings": plain(settings or {})}
        if self._stored and self.folder:
            check_same_run(self._stored, description, self.folder.path)
        self._workers = self._connect()
        self._exits.callback(self._workers.close)
        if self._options.get("out") == NEW_FOLDER:
            path = new_folder_under(NEW_FOLDER.parent, f"{Path(setup.rules.game).stem}-{self.kind}")
            self.folder = RunFolder(path, is_ours=True)
        if self.folder:
            self._exits.enter_context(self.folder.taken(is_new=not self._stored))
            command = (typed := self._options.get("command")) and with_words(typed, shared_word)
            self._description = {**(self._stored or {}), **description, "command": command}
            self._description.pop(RISK_SHARE, None)  # A study's trial may go on as a run of its own.
            if self._options.get("precision") is not None:
                self._description["precision"] = self._options["precision"]
            self.folder.describe(self._description)
            self._scores = self.folder.scores()
        self._trials = Trials(self.folder, has_precision="precision" in self._description)

    def _connect(self) -> Workers:
        if address := self._options.get("scheduler"):
            from sim.runs.cluster import Cluster

            return Cluster(address)
        return Threads(self._options.get("threads"))

    @property
    def is_resumed(self) -> bool:
        return self._stored is not None

    def was_begun_without(self, setting: str) -> bool:
        """Whether an older run is being resumed, which must go on as it was."""
        return self._stored is not None and not self._stored["settings"].get(setting)

    def was_begun_without_player(self, label: str) -> bool:
        """Whether a run is being resumed that has no strategy or style of that name, and must go on without."""
        if self._stored is None:
            return False
        seated = [entrant["label"] for entrant in self._stored["strategies"]]
        return label not in (*seated, *(self._stored["settings"].get("styles") or ()))

    @property
    def has_later_checks(self) -> bool:
        """A run of version 0.1.0 resumes to the verdict that it had, and plays no games for checks added since."""
        return revision_in_use() >= LEARNED_STEERING

    def work_on(self, part: object) -> None:
        """From now on, count games towards one part of the result, such as a style."""
        self._part = part

    def note_match(self, match: Match, games: int = MAX_GAMES) -> None:
        """Of one that is reported: its house rules are counted at the end, and its learned players are kept."""
        for entry in match.entries:
            remember_file(entry.entrant, entry.strategy.source)
            for weights in entry.strategy.weights:
                if weights.report and weights.rules == match.setup.rules.one_race:
                    name = entry.strategy.label if entry.strategy.teach is None else "champion"
                    self._trust.setdefault(
                        (name, weights.rules), {"name": name, "players": weights.rules.players, **weights.report}
                    )
            if self.folder and entry.strategy.weights:
                keep_player(entry.strategy, self.folder.path)
        if match.setup.rules.in_force:
            self._with_rules[match.setup.identity] = match, games

    def fresh_seed(self, purpose: str) -> int:
        return fresh_seed(self.seed, purpose)

    def affordable(self, games: int, matches: Sequence[Match]) -> int:
        """Fewer than the usual, where a designer's game is played by those that think for long."""
        players = [each for match in matches for each in match.lineup if each.install]
        works = [weights.report.get("work_a_game", 1) for each in players for weights in each.weights]
        works += [_WORK_A_PLAYOUT * each.values["playouts"] for each in players if each.source == "search"]
        share = _AFFORDABLE_WORK / max(works) / matches[0].setup.game.usual_games if works else 1
        return games if share >= 1 else min(games, max(int(float(f"{games * share:.1g}")), _FEWEST_GAMES))

    def size(
        self,
        default: int,
        pilot: Sequence[Match],
        error: Callable[[Sequence[Trial]], float] = widest_error,
        may_stop_early: bool = False,
    ) -> int:
        """The games to play: as given, as stored, or as many as the precision needs going by a pilot."""
        games, precision = self._options.get("games"), self._options.get("precision")
        was_free = self._stored is None or self._stored.get("stops_early", "games" not in self._stored)
        self.stops_early = may_stop_early and games is None and precision is None and was_free and self.has_later_checks
        if may_stop_early and self.folder:
            self._description["stops_early"] = self.stops_early
            self.folder.describe(self._description)
        if precision is not None:
            blocks = max(_PILOT_BLOCKS // len(pilot), 30)
            matches = [match.with_seed(fresh_seed(match.setup.seed, "pilot")) for match in pilot]
            self.play_on(trials := [Trial(match.setup) for match in matches], matches, blocks, "Pilot")
            reach = critical(ALPHA, math.inf) * error(trials)
            blocks = max(math.ceil(blocks * _PILOT_ALLOWANCE * (100 * reach / precision) ** 2), 30)
            games = blocks * max(match.setup.block_size for match in pilot)
            if games > MAX_GAMES:
                raise InputError(f"That precision needs {games:,} games; the limit is {MAX_GAMES:,}.")
            log.info("For ±%g percentage points, the pilot asks for %s games or more.", precision, f"{games:,}")
        elif games is None:
            games = (self._stored or {}).get("games") or self.affordable(default, pilot)
        if parse_count(games) > self._description.get("games", 0):
            self.record_size(parse_count(games))
        return parse_count(games)

    def games_as_begun(self, default: int) -> int:
        """For a study whose number of games is a setting, and so cannot be raised later."""
        if (games := self._options.get("games")) is not None:
            return parse_count(games)
        return self._stored["settings"].get("games", default) if self._stored else default

    def record_size(self, games: int) -> None:
        if self.folder:
            self._description["games"] = games
            self.folder.describe(self._description)

    @property
    def threads(self) -> int:
        return self._options.get("threads") or usable_cpus()

    def report(self, title: str, done: int, total: int) -> None:
        if self._listener:
            folder = None if self.kind in _KINDS_THAT_KEEP_NO_GAMES else self.path
            self._listener(Progress(title, done, total, folder))

    def _run(self, backlogs: Sequence[Backlog], title: str, total: int) -> None:
        assert self._workers is not None, "open() comes first"
        done = total - sum(backlog.games_left for backlog in backlogs)

        def advance(games: int) -> None:
            nonlocal done
            done += games
            self.report(title, done, total)

        advance(0)
        play_backlogs(backlogs, self._workers, advance)

    def play_on(self, trials: Sequence[Trial], matches: Sequence[Match], blocks: int, title: str) -> None:
        """Take trials that keep no games, and are no part of the result, to so many blocks."""
        pairs = zip(trials, matches, strict=True)
        backlogs = [trial.backlog(Simulator(match), blocks, keep_rows=False) for trial, match in pairs]
        self._run(backlogs, title, sum(backlog.games_left for backlog in backlogs))

    def _growth(self, trials: Sequence[Trial], reach: Reach) -> float:
        """By how much the trials must grow to reach the precision, or 1. A pilot can miss what is rare."""
        precision = self._options.get("precision")
        if precision is None or (short := 100 * reach(trials) / precision) <= 1:
            return 1
        return min(_PILOT_ALLOWANCE * short**2, _MOST_GROWTH)

    def play_main(self, simulator: Simulator, games: int) -> Trial:
        """Play the match whose rows are the folder's own."""
        setup, blocks = simulator.setup, simulator.setup.blocks_for(games)
        self.note_match(simulator.match, games)
        if self._options.get("precision") is not None:  # If it had to grow, it goes on at the size that it grew to.
            blocks = max(blocks, setup.blocks_for(self._description.get("games", 0)))
        while True:
            trial = Trial(setup, self.folder)
            backlog = trial.backlog(simulator, blocks, keep_rows=True)
            self.record_size(blocks * setup.block_size)
            self._run([backlog], "Playing", blocks * setup.block_size)
            if (growth := self._growth([trial], widest_reach)) == 1:
                self._counted[self._part]["main"] = _Count.of(trial)
                return trial
            blocks = math.ceil(blocks * growth)

    def _play_stored(
        self, matches: Sequence[Match], counts: Sequence[int], title: str, look: Look | None = None
    ) -> list[Trial]:
        for match, count in zip(matches, counts, strict=True):
            self.note_match(match, count * match.setup.block_size)
        backlogs = self._trials.backlogs(matches, counts, look)
        held = sum(
            self._trials[each.simulator.match].totals.blocks * each.simulator.setup.block_size for each in backlogs
        )
        self._run(backlogs, title, held + sum(each.games_left for each in backlogs))
        return self.count(matches)

    def count(self, matches: Sequence[Match]) -> list[Trial]:
        """Their trials, which are among the games behind the part being worked on."""
        self._counted[self._part] |= {match.setup.identity: _Count.of(self._trials[match]) for match in matches}
        return [self._trials[match] for match in matches]

    def forget_all_but(self, matches: Iterable[Match]) -> None:
        """A trial's sums take a few MB, and a study of many rules and styles has hundreds."""
        kept = {match.setup.identity for match in matches}
        self._trials.keep_only(kept)
        self.settled = {
            key: trials for key, trials in self.settled.items() if {t.setup.identity for t in trials} <= kept
        }

    def look_at(self, matches: Sequence[Match], blocks: Sequence[int], look: Look, title: str) -> list[Trial]:
        """Play on to one of the looks at so many blocks."""
        trials = self._play_stored(matches, [*map(look.blocks, blocks)], title, look)
        kept = {id(trial): trial.as_it_stands(look.risk_share) for trial in trials}
        return [kept[id(trial)] for trial in trials]

    def play(
        self,
        matches: Sequence[Match],
        blocks: int | Sequence[int],
        title: str = "Playing",
        reach: Reach | None = widest_reach,
    ) -> list[Trial]:
        """Play matches whose figures are reported. Each becomes a run folder of its own under trials/.

        `reach` is what --precision is about, or None where it does not apply.
        """
        trials = self._play_stored(matches, [blocks] * len(matches) if isinstance(blocks, int) else blocks, title)
        while reach and (growth := self._growth(trials, reach)) > 1:
            trials = self._play_stored(matches, [math.ceil(each.totals.blocks * growth) for each in trials], title)
        return trials

    def _keep(self, scores: dict[str, Any]) -> None:
        self._scores.update(plain(scores))
        if self.folder and scores:
            self.folder.keep_scores(self._scores)

    def score(
        self,
        matches: Sequence[Match],
        blocks: int,
        read: Callable[[Trial], S],
        title: str,
        begun: dict[str, Trial] | None = None,
    ) -> list[S]:
        """Play the matches of a search, keeping only what `read` makes of each.

        A search that will ask for more blocks later holds the trials in `begun`, so that no game is played twice.
        """
        keys = [f"{match.setup.identity}-{blocks}" for match in matches]
        new = {key: match for key, match in zip(keys, matches, strict=True) if key not in self._scores}
        scoring = {key: Scoring(match, blocks, read, begun) for key, match in new.items()}
        backlogs = [each.backlog for each in scoring.values()]
        self._run(backlogs, title, sum(each.games_left for each in backlogs))
        self._keep({key: each.score for key, each in scoring.items()})
        return [self._scores[key] for key in keys]

    def kept(self, key: str, search: Callable[[], S]) -> S:
        """What a search of its own kind finds, which a resumed run need not play again."""
        if key not in self._scores:
            self._keep({key: search()})
        return self._scores[key]

    def save(self, name: str, text: str) -> str | None:
        """Write a file into the folder, if there is one, and return its path."""
        if self.folder is None:
            return None
        write_file(self.folder.path / name, text)
        return str(self.folder.path / name)

    def check_save(self, path: str | Path | None) -> None:
        """Before playing. A study that is resumed may have written the file itself."""
        if not (self._stored and path and Path(path).suffix.lower() == ".toml"):
            require_new_file(path, ".toml")

    def save_outside(self, files: Mapping[str | Path, bytes], found: str = "what was found") -> bool:
        """Write the files of --save: all or none, as one is of no use without the others."""
        for file, content in files.items():
            if Path(file).exists() and not (Path(file).is_file() and Path(file).read_bytes() == content):
                log.warning("%s holds something else and is never overwritten. The run's folder has %s.", file, found)
                return False
        for file, content in files.items():
            if not Path(file).exists():
                write_file(Path(file), content)
        return True

    def basis(self, setup: Setup | None = None) -> Basis:
        """Of the part being worked on."""
        counts = self._counted[self._part].values()
        games, unfinished = sum(each.games for each in counts), sum(each.unfinished for each in counts)
        return Basis(setup=setup or self.setup, game_count=games, unfinished=unfinished, margin=self.margin)

    def recount(self, result: Result) -> None:
        """After more games have been played for it."""
        basis = self.basis()
        result.game_count, result.unfinished = basis["game_count"], basis["unfinished"]

    def finish(self, result: R) -> R:
        counts = {name: count for part in self._counted.values() for name, count in part.items()}
        if unfinished := sum(each.unfinished for each in counts.values()):
            log.warning("%s games reached max_turns and are unfinished: they have no winner.", f"{unfinished:,}")
        if self._with_rules:
            result.house_rules = rule_use(dict(self._with_rules.values()))
        for rule in result.house_rules:
            if not rule["share_of_games"]:
                log.warning("The house rule %s never came into play in the games that were counted.", rule["name"])
        if self.stops_early:
            result.stops_early = True
        if self._trust:
            result.trust = list(self._trust.values())
        if command := self._options.get("command"):
            result.command = command_to_repeat(command, self.seed)
        result.place_in(self.path)
        keep_rules(result.setup.rules, self.path)
        self.save(RESULTS, result.stored())
        return result
