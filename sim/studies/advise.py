"""What should I do here? Each option is played out, and the best is measured again on fresh luck."""

import math
from pathlib import Path
from random import Random
from typing import Any, Unpack

import pandas as pd

from sim.common.counts import parse_count
from sim.common.errors import InputError
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.endings import WIN, Ending, Endings, result_of
from sim.positions.files import Situation, read_position
from sim.positions.moves import Move, whole_move
from sim.positions.position import Position, situation_of
from sim.positions.rollouts import Rollouts, Wins
from sim.positions.scene import scene_of
from sim.positions.stepper import Stepper
from sim.results.kinds import Advice
from sim.rules.loading import Settings
from sim.stats.estimates import ALPHA, Estimate, critical
from sim.stats.judging import outcome_of
from sim.stats.outcomes import has_one_winner
from sim.studies.comparing.rollout_rates import certainty_rank, chance_of, lead_of, preference, rate_of
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, adviser_of
from strategies.catalogue import players_of
from strategies.lookup import find_all

# By default the work is counted in turns played, so that an early position takes no longer than a late one.
_TURNS, _MOST_ROLLOUTS = 1_800_000, 20_000
_LEARNED_TURNS = 1_200_000  # A learned player of a racing game takes up to twice as long over a turn as `expert`.
_FIRST_LOOK, _ROUNDS, _FINALISTS, _FEWEST = 24, 3, 3, 60
Option = int | None  # its index, or None to play on where there is no decision
Rows = list[dict[str, Any]]  # one for each option, the best first


class _Advice:
    def __init__(
        self, study: Study, situation: Situation, simulator: Simulator, seat: int, endings: dict[Option, Ending | None]
    ) -> None:
        self.study, self.seat, self.options, self.endings = study, seat, list(endings), endings
        first_rank = min(map(certainty_rank, endings.values()))
        self._candidates = [option for option in endings if certainty_rank(endings[option]) == first_rank]
        self.played, self._planned = list[Wins](), 0
        self._done = 0
        self._rollouts = Rollouts(situation, simulator, study.threads, self._advance)

    def _advance(self, games: int) -> None:
        self._done += games
        self.study.report("Playing out", self._done, self._planned)

    def _play(self, options: list[Option], purpose: str, games: range) -> dict[Option, Wins]:
        self._done, self._planned = 0, len(options) * len(games)
        self.played += (wins := self._rollouts.play(options, self.study.fresh_seed(purpose), games))
        return dict(zip(options, wins, strict=True))

    def _best_first(self, wins: dict[Option, Wins]) -> list[Option]:
        options = list(wins)
        if not any(chance_of(wins[option], self.endings[option], self.seat).value for option in options):
            # The seat only chooses who else wins, and the order of the list would favour the lowest seat.
            Random(self.study.fresh_seed("ties")).shuffle(options)
        return sorted(options, key=lambda option: preference(wins[option], self.endings[option], self.seat))

    def in_full(self, games: int) -> Rows:
        """Pick an option, and then measure them all on fresh rollouts."""
        best = self._candidates[0]
        if self._candidates[1:]:
            best = self._best_first(self._play(self._candidates, "pick", range(games)))[0]
        return self._ranked(best, self._play(self.options, "measure", range(games)), {})

    def thriftily(self, all_turns: int) -> Rows:
        """As `in_full`, with most rollouts for the options that stay in the running."""
        wins, running = self._play(self.options, "pick", range(_FIRST_LOOK)), self._candidates
        turns = sum(each.turns for each in wins.values()) / (_FIRST_LOOK * len(wins))
        budget, played = all_turns / (turns + 1), _FIRST_LOOK

        def each_of(options: list[Option], share: float) -> int:
            return max(min(int(share * budget / len(options)), int(share * _MOST_ROLLOUTS)), _FEWEST)

        if self.endings[running[0]]:  # No rollout can change what is certain.
            running = self._best_first({option: wins[option] for option in running})[:1]
        for _ in range(_ROUNDS):
            if not running[1:]:
                break
            games = range(played, played + each_of(running, 0.4 / _ROUNDS))
            wins = {option: wins[option] + more for option, more in self._play(running, "pick", games).items()}
            ranked, played = self._best_first(wins), games.stop
            rates = {option: rate_of(wins[option], self.seat) for option in ranked}
            running = [each for each in ranked if rates[each].minus(rates[ranked[0]]).high >= 0]
            running = running[: max(len(ranked) // 2, _FINALISTS)]
        running, few = running[:_FINALISTS], each_of(self.options, 0.25)
        further = range(few, few + each_of(running, 0.35 if self.options[1:] else 0.75))
        shared = self._play(self.options, "measure", range(few))
        return self._ranked(running[0], shared, self._play(running, "measure", further))

    def _ranked(self, best: Option, shared: dict[Option, Wins], further: dict[Option, Wins]) -> Rows:
        """The pick stays first, whatever these games make of it, unless they show another to be clearly better."""
        endings, seat = self.endings, self.seat
        whole = {option: wins + further[option] if option in further else wins for option, wins in shared.items()}
        alpha = ALPHA / max(math.comb(len(whole), 2), 1)

        def distance(option: Option) -> Estimate:
            if option == best:
                return Estimate(0, 0, 0)
            return lead_of((whole[option], whole[best]), (endings[option], endings[best]), seat, alpha)

        best = max(whole, key=lambda option: (distance(option).low, option == best))
        rows = []
        for option in sorted(whole, key=lambda option: preference(whole[option], endings[option], seat)):
            wins, ending = whole[option], endings[option]
            rate, joint = chance_of(wins, ending, seat), distance(option)
            is_level = joint.high >= 0 and certainty_rank(ending) == certainty_rank(endings[best])
            rows.append(
                {"index": option, "win_rate": rate.value, "low": rate.low, "high": rate.high, "rollouts": wins.games}
                | {"difference": joint.value, "joint_low": joint.low, "joint_high": joint.high}
                | {"level_with_best": is_level, "outcome": outcome_of(joint, self.study.margin / 100)}
                | {"certain": result_of(ending), "wins": wins}
            )
        return sorted(rows, key=lambda row: (row["index"] != best, not row["level_with_best"]))


def _games_asked(options: Options) -> int | None:
    if (precision := options.get("precision")) is not None:
        return parse_count(math.ceil((50 * critical(ALPHA, math.inf) / precision) ** 2))  # enough for any rate
    return None if (games := options.get("games")) is None else parse_count(games)


def advise(
    position: Position | str | Path, strategies: Strategies = (), *, settings: Settings = (), **options: Unpack[Options]
) -> Advice:
    """Rank the options of a position or its file. `games` is for each option; by default it takes a few seconds.

    The strategies play on in seat order, the last filling the rest, and by default all are `champion` where it fits
    the rules, and otherwise `expert`.
    """
    with Study("advise", options) as study:
        if options.get("scheduler"):
            raise InputError("advise plays on this machine's threads, and takes no scheduler.")
        if settings and isinstance(position, Position):
            raise InputError("A Position has its rules already. Settings apply only to a file.")
        situation = situation_of(position) if isinstance(position, Position) else read_position(position, settings)
        rules = situation.rules
        lineup = find_all(rules, strategies or adviser_of(study, rules))
        simulator = Simulator(Match(rules, lineup, study.seed, fixed_seats=True))
        stepper = Stepper(rules, simulator)
        scene = scene_of(stepper, situation)
        if scene.winner is not None:
            raise InputError(f"The game is over in this position: seat {scene.winner + 1} has won.")
        if scene.results:
            names = [f"seat {seat + 1}" for seat in range(rules.players)]
            raise InputError(f"The game is over in this position: {scene.results.in_words(names)}.")
        study.open(simulator.setup, {"position": scene.identity})
        study.note_match(simulator.match)
        endings: dict[Option, Ending | None] = (
            dict(enumerate(Endings(rules).of(situation))) if scene.deeds else {None: None}
        )
        advice = _Advice(study, situation, simulator, scene.seat, endings)
        games = _games_asked(options)
        is_slow = players_of(rules).learner is not None and any(each.weights for each in lineup)
        rows = advice.in_full(games) if games else advice.thriftily(_LEARNED_TURNS if is_slow else _TURNS)
        best, ending = rows[0]["wins"], endings[rows[0]["index"]]
        seats = [(seat + 1, name, *chance_of(best, ending, seat)) for seat, name in enumerate(simulator.setup.labels)]
        table = pd.DataFrame(rows).drop(columns="wins")[: len(scene.deeds)]
        table.insert(0, "text", [scene.deeds[index] for index in table["index"]])
        choices = ending.choices if ending and ending.result == WIN else [rows[0]["index"]]
        move, told = Move([], [], []), []
        if scene.deeds and (stepper.words.move_decisions or choices[1:]):
            move, deed = whole_move(stepper, situation.snapshot, choices), scene.deeds[choices[0]]
            told = move.clauses if move.clauses[:1] == [deed] else [deed, *move.clauses]
        by_seat = pd.DataFrame(seats, columns=["seat", "strategy", "win_rate", "low", "high"])
        result = Advice(
            setup=simulator.setup,
            game_count=sum(each.games for each in advice.played),
            unfinished=sum(each.unfinished for each in advice.played),
            blocks=min(row["rollouts"] for row in rows),
            margin=study.margin,
            par=1 / rules.players if has_one_winner(simulator.game) else by_seat["win_rate"].mean(),
            seat=scene.seat + 1,
            decision=scene.decision,
            so_far=scene.so_far,
            best_move=told,
            options=table,
            seats=by_seat,
            cars=scene.cars,
            marks=scene.marks(table["index"]),
            path=move.cells,
            symbols=scene.symbols,
        )
        return study.finish(result)
