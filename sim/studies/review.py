"""Review one game: each seat's chance as it went, its errors and its luck, all from playing positions out.

Where a seat did not do as the judge would, both options are played out by the judge, on the same luck. What is left
of the result, after the seat's chance at the start and everyone's errors, is luck.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from sim.common.counts import parse_count
from sim.common.errors import InputError
from sim.engine.referee import CHOSE
from sim.engine.results import WON
from sim.matches.match import Match, Setup
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.positions.endings import Endings, result_of
from sim.positions.rollouts import Rollouts, Wins
from sim.positions.scene import scene_of
from sim.positions.stepper import Stepper, require_one_race
from sim.positions.walking import Taken, decisions_of, moves_of
from sim.results.kinds import Run
from sim.results.opening import stored_setup
from sim.results.parts import Gift
from sim.results.review import (
    AS_THE_JUDGE,
    BLUNDER,
    BLUNDER_LOSS,
    MISTAKE,
    UNCLEAR,
    PlayedGame,
    Review,
    ShownPosition,
    worst_of,
)
from sim.runs.by_hand import KIND, stored_choices
from sim.runs.folder import RunFolder
from sim.runs.picking import pick_game, stored_row
from sim.runs.replaying import check_row, watched_row
from sim.stats.estimates import ALPHA, Estimate, critical
from sim.stats.outcomes import Outcomes, outcomes_of
from sim.studies.comparing.rollout_rates import certainty_rank, chance_of, lead_of, preference, rate_of
from sim.studies.opening import match_of
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import adviser_of
from strategies.lookup import StrategySource, find_all

_LARGE_GIFT, _SUSPECTS, _CONFIRMING = 0.15, 6, 4
_TURNS = 3_000_000  # to grade with, by default; the rest takes about as many
_FEWEST, _MOST, _MOST_DECISIONS, _MOST_POINTS = 20, 4000, 5000, 60
_Changes = dict[int, list[Estimate]]  # by decision and seat


class _Game(NamedTuple):
    setup: Setup
    number: int
    labels: list[str]  # by seat
    choices: list[int]
    players: list[Strategy]  # by seat, where they are known and compiled

    def to_keep(self) -> PlayedGame:
        """A replay of its choices runs no strategy, so the paths of their files stay out of the result."""
        setup = replace(self.setup, entrants=tuple(replace(each, source="") for each in self.setup.entrants))
        return PlayedGame(setup=setup.as_dict(), labels=self.labels, choices=self.choices)


def _game_in(run: Run | str | Path, game: int | None, pick: str | None) -> _Game:
    if isinstance(run, str | Path) and (folder := RunFolder(Path(run))).description()["kind"] == KIND:
        setup = stored_setup(folder)
        return _Game(setup, 0, setup.labels, [choice.option for choice in stored_choices(folder)], [])
    trial, match = match_of(run)
    require_one_race(trial.setup.rules, "A review", "With --set {key}=1 and this seed, simulate plays its first races.")
    stored = stored_row(trial, pick_game(trial, pick or "typical") if game is None else game)
    simulator, choices = Simulator(match), list[int]()

    def watcher(event: int, option: int, *_: int) -> None:
        if event == CHOSE:
            choices.append(option)

    row = watched_row(simulator, stored["game"], simulator.new_state(), watcher)
    check_row(stored, row, trial.setup, match.setup)
    labels = [row[f"strategy_{seat + 1}"] for seat in range(trial.setup.players)]
    players = [match.lineup[match.setup.labels.index(label)] for label in labels]
    return _Game(trial.setup, row["game"], labels, choices, [] if any(each.is_python for each in players) else players)


class _Review:
    def __init__(self, study: Study, judge: Simulator, taken: list[Taken], moves: list[int], last_turn: int) -> None:
        self._moves = moves  # of the replay, by decision
        self.study, self.judge, self.taken, self.seats = study, judge, taken, range(judge.setup.players)
        self.doubted = [index for index, each in enumerate(taken) if each.chosen != each.advised]
        self._last_turn, self.games, self.unfinished = last_turn, 0, 0
        search = Endings(judge.setup.rules)
        self._endings = [search.of(each.situation) for each in taken]
        self._advised: dict[int, int] = {}  # by decision, where that is not the option taken

    def _play(
        self, simulator: Simulator, index: int, options: Sequence[int | None], purpose: str, games: int
    ) -> list[Wins]:
        rollouts = Rollouts(self.taken[index].situation, simulator, self.study.threads, lambda _: None)
        wins = rollouts.play(options, self.study.fresh_seed(f"{purpose} {index}"), range(games))
        self.games += games * len(options)
        self.unfinished += sum(each.unfinished for each in wins)
        return wins

    def usual_rollouts(self, game_turns: float) -> int:
        """So that a review takes about as long whatever the game. What is left of a game takes a share of its turns."""
        left = sum(1 - self.taken[index].turn / (self._last_turn + 1) for index in self.doubted)
        return min(max(int(_TURNS / (2 * game_turns * max(left, 1))), _FEWEST), _MOST)

    def changes(self, indexes: Sequence[int], purpose: str, games: int) -> _Changes:
        """What each choice did to each seat's chance, against the judge's option."""
        changes = {}
        for done, index in enumerate(indexes):
            self.study.report(purpose, 2 * games * done, 2 * games * len(indexes))
            options = self.taken[index].chosen, self.taken[index].advised
            chosen, advised = self._play(self.judge, index, options, purpose, games)
            changes[index] = [rate_of(chosen, seat).minus(rate_of(advised, seat)) for seat in self.seats]
        return changes

    def chances(self, simulator: Simulator, games: int) -> pd.DataFrame:
        """At the first decision of each turn, or of evenly spaced turns."""
        firsts = list({each.turn: index for index, each in reversed(list(enumerate(self.taken)))}.values())[::-1]
        rows, firsts = [], firsts[:: -(-len(firsts) // _MOST_POINTS)]
        for done, index in enumerate(firsts):
            self.study.report("Chances", games * done, games * len(firsts))
            (wins,) = self._play(simulator, index, [None], "chances", games)
            rows += [(self.taken[index].turn, seat + 1, *rate_of(wins, seat).estimate()) for seat in self.seats]
        return pd.DataFrame(rows, columns=["turn", "seat", "chance", "low", "high"])

    def _advice(self, index: int, games: int) -> int:
        """The judge's option, unless what is certain overrules it or shows the seat's own to be as good."""
        taken, endings = self.taken[index], self._endings[index]
        first_rank = min(map(certainty_rank, endings))
        candidates = [option for option, ending in enumerate(endings) if certainty_rank(ending) == first_rank]
        if taken.chosen in candidates and (endings[taken.chosen] or taken.advised not in candidates):
            return taken.chosen
        if taken.advised in candidates:
            return taken.advised
        wins = dict(zip(candidates, self._play(self.judge, index, candidates, "pick", games), strict=True))
        return min(candidates, key=lambda option: preference(wins[option], endings[option], taken.seat))

    def _played_again(self, index: int, games: int, alpha: float) -> tuple[Estimate, list[float]]:
        """As in `changes`, for the deciding seat, with its chance after its own option and after the advised one."""
        taken, advised = self.taken[index], self._advised[index]
        endings = self._endings[index][taken.chosen], self._endings[index][advised]
        purpose = "certain" if any(endings) else "Confirming"
        chosen, better = self._play(self.judge, index, (taken.chosen, advised), purpose, games)
        chances = [chance_of(*each, taken.seat).value for each in zip((chosen, better), endings, strict=True)]
        # What is certain was not picked out from many, and needs no allowance for that.
        return lead_of((chosen, better), endings, taken.seat, ALPHA if any(endings) else alpha), chances

    def _suspects(self, own: dict[int, Estimate]) -> list[int]:
        """The likeliest errors of all, and each seat's likeliest, so that one weak player does not take every place."""
        losing = sorted((index for index in own if own[index].value < 0), key=lambda index: own[index].value)
        by_seat = {self.taken[index].seat: index for index in reversed(losing)}
        return sorted({*losing[:_SUSPECTS], *by_seat.values()})

    def graded(self, changes: _Changes, games: int) -> pd.DataFrame:
        """The likeliest errors are played out again on fresh luck, and only that can confirm one."""
        advice = [self._advice(index, games) for index in range(len(self.taken))]
        differing = [index for index, each in enumerate(self.taken) if each.chosen != advice[index]]
        certain = [i for i in differing if self._endings[i][self.taken[i].chosen] or self._endings[i][advice[i]]]
        own = {i: each[self.taken[i].seat] for i, each in changes.items() if i in differing and i not in certain}
        self._advised, suspects = {index: advice[index] for index in differing}, self._suspects(own)
        again, alpha, each_games = suspects + certain, ALPHA / max(len(suspects), _SUSPECTS), _CONFIRMING * games
        chances = {}
        for done, index in enumerate(again):
            self.study.report("Confirming", 2 * each_games * done, 2 * each_games * len(again))
            own[index], chances[index] = self._played_again(index, each_games, alpha)
        rows = []
        for index, (each, advised, endings) in enumerate(zip(self.taken, advice, self._endings, strict=True)):
            value, low, high = own.get(index, (0, 0, 0))
            grade = UNCLEAR if index in own else AS_THE_JUDGE
            if index in again and high < 0:
                grade = BLUNDER if -value >= BLUNDER_LOSS else MISTAKE
            after_chosen, after_advised = chances.get(index, (math.nan, math.nan))
            rows.append(
                {"turn": each.turn, "seat": each.seat + 1}
                | {"chosen": each.deeds[each.chosen], "advised": each.deeds[advised]}
                | {"loss": 0 - value, "low": 0 - high, "high": 0 - low, "grade": grade}
                | {"chosen_certain": result_of(endings[each.chosen]), "advised_certain": result_of(endings[advised])}
                | {"move": self._moves[index], "played_again": index in again}
                | {"chosen_chance": after_chosen, "advised_chance": after_advised}
            )
        return pd.DataFrame(rows).assign(worst=worst_of)

    def worst_positions(self, graded: pd.DataFrame, games: int) -> list[ShownPosition]:
        return [
            self._position(index, self._advised[index], _CONFIRMING * games if again else games)
            for index, again in graded.loc[graded["worst"], "played_again"].items()
        ]

    def _position(self, index: int, advised: int, games: int) -> ShownPosition:
        taken = self.taken[index]
        scene = scene_of(Stepper(taken.situation.rules), taken.situation)
        return ShownPosition(
            seat=taken.seat + 1,
            turn=taken.turn,
            move=self._moves[index],
            games=games,
            so_far=scene.so_far,
            cars=scene.cars,
            symbols=scene.symbols,
            marks=scene.marks([taken.chosen, advised]),
            view=scene.view,
            lines=scene.lines,
        )

    def accounts(self, changes: _Changes, usual: Outcomes, winners: list[int], labels: list[str]) -> pd.DataFrame:
        """`usual` are those of games that the judge played from the start. The ranges hold for all seats at once."""
        rows, widening = [], critical(ALPHA / len(self.seats), math.inf) / critical(ALPHA, math.inf)
        games = len(usual.finished)
        for seat in self.seats:
            by_chooser = [(self.taken[i].seat, each[seat]) for i, each in changes.items()]
            own = [change for chooser, change in by_chooser if chooser == seat]
            others = [change for chooser, change in by_chooser if chooser != seat]
            errors, gifts = (sum(each.value for each in some) for some in (own, others))
            reach, gifts_reach = (widening * math.hypot(*(each.reach for each in some)) for some in (own, others))
            start = np.sum(usual.winners == seat) / games
            start_reach = critical(ALPHA / len(self.seats), math.inf) * math.sqrt(start * (1 - start) / games)
            rows.append(
                {"seat": seat + 1, "strategy": labels[seat], "start": start, "errors": 0 - errors}
                | {"low": -errors - reach, "high": -errors + reach, "gifts": gifts, "gifts_reach": gifts_reach}
                | {"luck": (seat in winners) - start - errors - gifts, "won": seat in winners}
                | {"luck_reach": math.hypot(reach, gifts_reach, start_reach)}
            )
        return pd.DataFrame(rows)

    def largest_gift(self, changes: _Changes, winners: list[int], games: int) -> tuple[Gift, ShownPosition] | None:
        """Another seat's choice that made the winner, which may have cost that seat nothing. Fresh luck confirms it."""
        winner = winners[0]
        gifts = {index: each[winner].value for index, each in changes.items() if self.taken[index].seat not in winners}
        if max(gifts.values(), default=0) < _LARGE_GIFT:
            return None
        index = max(gifts, key=gifts.__getitem__)
        gift = self.changes([index], "Confirming the gift", _CONFIRMING * games)[index][winner]
        if not gift.low > BLUNDER_LOSS:
            return None
        taken, value, low, high = self.taken[index], gift.value, gift.low, min(gift.high, 1)
        chosen, advised = taken.deeds[taken.chosen], taken.deeds[taken.advised]
        found = Gift(
            turn=taken.turn, seat=taken.seat + 1, chosen=chosen, advised=advised, value=value, low=low, high=high
        )
        return found, self._position(index, taken.advised, _CONFIRMING * games)


def review(
    run: Run | str | Path,
    game: int | None = None,
    pick: str | None = None,
    *,
    judge: StrategySource | None = None,
    **options: Unpack[Options],
) -> Review:
    """One game of a `simulate` run, or a game played by hand. `games` is how often each option is played out.

    The judge is `champion` where it fits the rules, and otherwise `expert`.
    """
    with Study("review", options) as study:
        if options.get("scheduler") or options.get("precision") is not None or (game is not None and pick is not None):
            raise InputError("A review takes the game's number or a pick, and no scheduler or precision.")
        played = _game_in(run, game, pick)
        setup, rules, block = played.setup, played.setup.rules, played.number // played.setup.block_size
        if not 0 < len(played.choices) <= _MOST_DECISIONS:
            raise InputError(
                f"This game has {len(played.choices):,} decisions, and a review takes 1 to {_MOST_DECISIONS:,}."
            )
        end = Stepper(rules)
        end.seat(setup, played.labels)
        end.deal(setup.seed, block, played.choices)
        ended = None if end.control.is_paused else end.results()
        if not (winners := ended.seats_that(WON) if ended else []):
            raise InputError(
                "Nobody has won this game, so it cannot be reviewed. `insidelane advise` takes any of its positions."
            )
        judges = find_all(rules, judge or adviser_of(study, rules))
        judging = Simulator(Match(rules, judges, study.seed, fixed_seats=True))
        # The chances are the judge's, as the errors are. An older review goes on as it began.
        by_judge = not study.was_begun_without("chances_by_judge")
        own = judging
        if played.players and not by_judge:
            own = Simulator(Match(rules, played.players, study.seed, fixed_seats=True))
        study.open(judging.setup, {"game": [setup.identity, played.number], "chances_by_judge": by_judge or None})
        study.note_match(judging.match)
        taken = list(decisions_of(setup, played.labels, block, played.choices, judging))
        work = _Review(study, judging, taken, moves_of(setup, played.labels, block, played.choices), end.view.turn)
        asked = options.get("games")
        whole = judging.play(0, 2 * parse_count(asked or 500))
        games = work.usual_rollouts(whole["turns"].mean()) if asked is None else parse_count(asked)
        changes = work.changes(work.doubted, "Grading", games)
        gift, gift_position = work.largest_gift(changes, winners, games) or (None, None)
        usual = outcomes_of(whole, rules.players)
        seats = work.accounts(changes, usual, winners, played.labels)
        decisions = work.graded(changes, games)
        games_a_point = games if asked else min(2 * games, 1000)
        chances = work.chances(own, games_a_point)
        chart_games = games_a_point * chances["turn"].nunique()
        if own.setup.names == judging.setup.names:  # It also shows the start, and either side of each confirmed error.
            errors = decisions["grade"].isin([BLUNDER, MISTAKE]).sum()
            chart_games += len(usual.finished) + 2 * _CONFIRMING * games * errors
        result = Review(
            setup=judging.setup,
            game_count=work.games + len(usual.finished),
            unfinished=work.unfinished + int(np.sum(usual.finished == 0)),
            blocks=games,
            rollouts=games,
            margin=study.margin,
            reviewed_game=played.number,
            reviewed_seed=setup.seed,
            turns=end.view.turn,
            judge=judging.setup.labels[0],
            chances_by=own.setup.names,
            largest_gift=gift,
            seats=seats,
            decisions=decisions,
            chances=chances,
            chart_games=chart_games,
            played=played.to_keep(),
            positions=work.worst_positions(decisions, games),
            gift_position=gift_position,
        )
        return study.finish(result)
