"""The facts of a result that have parts of their own, and the rows of its tables that reports pass around."""

from typing import NamedTuple, NotRequired, TypedDict

Settings = dict[str, object]  # by a key such as rules.players
Rows = list[dict[str, object]]  # a table within a fact


class Ranged(TypedDict):
    value: float
    low: float
    high: float


class Length(TypedDict):
    mean: float
    low: float
    high: float
    sd: float


class GameCounts(TypedDict):
    games: int
    unfinished: int


class RuleUse(TypedDict):
    name: str
    about: str
    games: int
    share_of_games: float
    turns_a_game: float
    players: str  # what the built-in ones knew of it
    has_symbols: bool
    shipped: NotRequired[bool]
    parameters: NotRequired[dict[str, str]]  # what each means
    missing_symbols: list[str]


class Variant(TypedDict):
    name: str
    changes: list[str]
    undoes: NotRequired[list[str]]


class Fate(TypedDict):
    """A problem that only the baseline has, or only a variant."""

    measure: str
    title: str
    style: str  # whose figures these are
    styles: list[str]
    before: str
    after: str
    brief: NotRequired[str]  # the figure of the rules that have it
    is_sure: NotRequired[bool]  # false if the rules that have far less of it may still have some


class HintedChange(TypedDict):
    name: str
    label: str
    unit: str
    difference: float
    scaled_difference: float
    scaled_low: float
    scaled_high: float
    hangs_on_hints: bool


class HintCheck(TypedDict):
    """A variant's main changes, measured again with its house rules' hints scaled."""

    house_rules: list[str]
    scale: float
    players: list[str]
    games: int
    measures: list[HintedChange]


class ComparedVariant(Variant):
    hints: NotRequired[HintCheck]
    cured: NotRequired[list[Fate]]
    broke: NotRequired[list[Fate]]
    par: NotRequired[float]
    measures: Rows
    expert: NotRequired[dict[str, float]]  # its parameters, if it was tuned afresh


class CheckedVariant(Variant):
    fates: list[str]  # of the baseline's problems
    unresolved: list[str]
    left_out: dict[str, list[int]]
    problems: Rows
    checks: NotRequired[Rows]
    cells: Rows
    skill: Rows
    learning: NotRequired[Rows]


class SweepPoint(TypedDict):
    values: Settings
    win_rate: float
    low: float
    high: float
    par: float


class Aim(TypedDict):
    value: float
    tolerance: float


class CardChange(TypedDict):
    card: str
    column: str
    before: object
    after: object
    place: str  # cells such as "C4" or lines such as "line 12"; empty if there is none


class CardChanges(TypedDict):
    """What makes the cards of a sheet, or of a game's file, into the winning ones."""

    file: str  # its name alone
    is_sheet: bool
    changes: list[CardChange]
    notes: list[str]  # how else the copy differs from the sheet
    why_no_copy: str


class Deviation(TypedDict):
    name: str
    gain: float
    low: float
    high: float


class Gift(Ranged):
    turn: int
    seat: int
    chosen: str
    advised: str


class Example(TypedDict):
    game: int
    turn: int


class Places(TypedDict):
    counts: dict[str, int]  # by cell
    example: Example


class Change(NamedTuple):
    """A row of a table of differences: one measure under the baseline and under a variant."""

    rules: str
    name: str
    label: str
    unit: str
    baseline: float
    variant: float
    difference: float
    low: float
    high: float
    joint_low: float
    joint_high: float
    changed: bool
    margin: float
    outcome: str
    baseline_low: float
    baseline_high: float
    variant_low: float
    variant_high: float
    verdict: str
