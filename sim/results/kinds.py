"""The result of each study. docs/reference/json.md says what the fields mean."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pandas import DataFrame

from sim.matches.strategy import Strategy
from sim.results import parts
from sim.results.fields import drawn, fact, table
from sim.results.playtests import Playtests, Strip
from sim.results.result import Result
from sim.results.review import Review
from sim.results.series import SeriesFacts
from sim.runs.trial import Trial
from sim.stats.spreads import Bars


class Run(Result):
    """The result of `simulate`. Each of the game's breakdowns has a table too, under the name of its column."""

    kind = "simulate"
    trial: Trial
    lineup: tuple[Strategy, ...] = ()  # empty in a run opened from its folder
    par: float = fact()  # an equal share of the finished games
    turns: parts.Length = fact()
    decisions_per_game: float = fact()
    draws: int = fact(default=0)  # games
    series: SeriesFacts | None = fact(default=None)
    strategies: DataFrame = table()
    differences: DataFrame = table()
    seats: DataFrame = table()
    teams: DataFrame | None = table(default=None)
    starts: DataFrame | None = table(default=None)
    scores: DataFrame = table(default=DataFrame())  # by seat; empty in a game that has none, and in an older run
    measures: DataFrame = table()
    counts: DataFrame = table()
    matchups: DataFrame | None = table(default=None)  # of a game with sides
    lengths: Sequence[int] = drawn()  # turns -> finished games
    spreads: Mapping[str, Bars] = drawn(default={})  # of a designer's scores and counts, by their measures' names
    # From the survey.
    surveyed_games: int = fact(default=0)
    habits: DataFrame | None = table(default=None)
    early_hits: DataFrame | None = table(default=None)
    targets: Sequence[Sequence[float]] = drawn(default=())
    hits_example: parts.Example | None = drawn(default=None)
    places: Mapping[str, parts.Places] = drawn(default={})
    traffic: Mapping[str, int] = drawn(default={})

    @cached_property
    def games(self) -> DataFrame:
        """One row a game; docs/reference/runs.md lists the columns."""
        return self.trial.rows()


class Changes(Result):
    """Of a study that measures other rules against a baseline."""

    games_each: int = fact()
    skill_from: Sequence[str] = fact(default=("expert", "greedy"))  # empty where skill is not measured


class BeforeAndAfter(Changes):
    differences: DataFrame = table()  # of parts.Change
    seats: DataFrame | None = table(default=None)
    run_before: str = drawn(default="")  # a subfolder
    runs_after: Mapping[str, str] = drawn(default={})

    def changes_under(self, variant: str) -> DataFrame:
        return self.differences[self.differences["rules"] == variant]


class Comparison(BeforeAndAfter):
    kind = "compare"
    variants: Sequence[parts.ComparedVariant] = fact()
    seatings: DataFrame | None = table(default=None)  # where the variants seat the teams in other ways
    retuned: bool = fact()
    trained_games: int = fact(default=0)
    usual_training: int = fact(default=0)
    training_seeds: DataFrame | None = table(default=None)


class CardEffects(Changes):
    kind = "cards"
    strength: DataFrame | None = table(default=None)  # not in an older run
    pairs: DataFrame = table(default=DataFrame())
    strength_by: str = fact(default="")  # the player
    strength_games: int = fact(default=0)
    cannot_be_removed: list[str] = fact()
    removed: DataFrame = table()
    dealt: DataFrame | None = table(default=None)


class Balance(BeforeAndAfter):
    kind = "balance"
    winner: parts.Settings = fact()
    combinations: int = fact()
    targets: dict[str, parts.Aim] = fact()
    at_edge: Sequence[str] = fact(default=())
    same_games: Sequence[list[parts.Settings]] = fact(default=())
    further_off: Sequence[str] = fact(default=())
    nearer: Sequence[str] = fact(default=())
    recommended: bool = fact(default=True)
    harms: bool = fact(default=False)
    players: int | None = fact(default=None)  # in one of `by_players`
    saved: str | None = fact(default=None)
    saved_sheet: str | None = fact(default=None)
    card_changes: parts.CardChanges | None = fact(default=None)
    has_adapted: bool | None = fact(default=None)  # None where no player went on learning under the winning rules
    taken_cards: Sequence[str] = fact(default=())  # of the targets, those that players choose and do not draw
    confirmed: DataFrame = table()
    searched: DataFrame = table()


class Sweep(Result):
    kind = "sweep"
    strategy: str = fact()
    games_each: int = fact()
    moved: list[str] = fact()
    same_games: Sequence[list[parts.Settings]] = fact(default=())
    meanings: Mapping[str, str] = fact(default={})
    best: parts.SweepPoint | None = fact(default=None)
    at_edge: Sequence[str] = fact(default=())
    listed_points: Sequence[parts.SweepPoint] = fact(default=(), key="points")
    points: DataFrame = table()
    measures: DataFrame = table()
    spans: DataFrame = table()
    seatings: DataFrame | None = table(default=None)
    teams_differ: bool | None = fact(default=None)  # in number
    seats: DataFrame | None = table(default=None)

    @property
    def players_by_point(self) -> list[int]:
        """The column is there only in a game whose equal share does not give the number."""
        return [round(players) for players in self.points.get("players", 1 / self.points["par"])]

    @property
    def across_counts(self) -> bool:
        return len(set(self.players_by_point)) > 1 or bool(self.teams_differ)


class ByStyleAndCount(Result):
    """Of a study whose own tables cover every style, at several numbers of players."""

    style_names: list[str] = fact()
    games_each: int = fact()


class Checkup(ByStyleAndCount):
    kind = "checkup"
    unresolved: list[str] = fact()
    healthy: Sequence[str] = fact(default=())  # the measures that every style rules out at every number of players
    left_out: Mapping[str, list[int]] = fact(default={})
    variants: Sequence[parts.CheckedVariant] = fact()
    problems: DataFrame = table()
    checks: DataFrame | None = table(default=None)  # not in an older run
    cells: DataFrame = table()
    skill: DataFrame = table()
    learning: DataFrame | None = table(default=None)
    runs: Mapping[str, str] = drawn(default={})  # a subfolder for each style
    playtests: Playtests | None = fact(default=None)
    playtest_strips: Sequence[Strip] = drawn(default=())


class Habits(ByStyleAndCount):
    kind = "habits"
    habits: DataFrame = table()
    combinations: DataFrame = table()
    strengths: DataFrame = table()


class WinRates(Result):
    """Of a study that pools unlike line-ups, to find who wins."""

    par: float = fact()


class Tournament(WinRates):
    kind = "tournament"
    against: Sequence[str] = fact(default=())
    lineups: int = fact()
    possible_lineups: int = fact()
    complete: bool = fact()
    covers_lineups: bool = fact(default=False)
    games_each: int = fact()
    best_deviation: parts.Deviation | None = fact(default=None)
    ranking: DataFrame = table()
    seats: DataFrame | None = table(default=None)  # not in an older run
    one_among: DataFrame | None = table(default=None)
    equilibrium: DataFrame | None = table(default=None)


class Tuning(WinRates):
    kind = "tune"
    strategy: str = fact()
    against: list[str] = fact()
    tuned: Mapping[str, float] = fact()
    gain: parts.Ranged = fact()
    outcome: str = fact()
    saved: str | None = fact()
    games_each: int = fact()
    at_edge: Sequence[str] = fact(default=())
    confirmation: DataFrame = table()
    parameters: DataFrame = table()
    history: DataFrame = table()


class Training(WinRates):
    kind = "train"
    trained_games: int = fact()
    began_as_champion: bool = fact(default=False)
    outcome: str = fact()
    fingerprint: str = fact()
    shown_in: str = fact()
    saved: str | None = fact()
    own_table: parts.GameCounts = fact()
    against: DataFrame = table()
    seats: DataFrame = table()
    behaviour: DataFrame = table()
    edge: str | None = fact(default=None)  # see sim/studies/diagnosing/holes.py
    causes: DataFrame | None = table(default=None)
    habits: DataFrame = table()


class Advice(Result):
    kind = "advise"
    par: float = fact()
    seat: int = fact()
    decision: str | None = fact()
    so_far: list[str] = fact()
    best_move: list[str] = fact()
    options: DataFrame = table()
    seats: DataFrame = table()
    cars: Sequence[Mapping[str, object]] = drawn()
    marks: Sequence[Sequence[int | str | None]] = drawn()
    path: Sequence[int] = drawn()
    symbols: Sequence[Sequence[int | str]] | None = drawn(default=None)
    breaks_ties: bool = True  # between equal win rates, by the length of the game


KINDS = Advice, Balance, CardEffects, Checkup, Comparison, Habits, Review, Run, Sweep, Tournament, Training, Tuning
