"""A designer's log of playtests, a row a game. Nothing that is returned holds a person's name."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from sim.common.errors import InputError, quoted
from sim.common.words import counted, listed
from sim.engine.schema import Rules
from sim.rules import playtest_cells as cells
from sim.rules.deck_table import HEADER_WITHIN
from sim.rules.playtest_cells import Ending, Heading, Unclear, heading_of, number_in, tidied, words_of
from sim.rules.sheets import SEPARATORS, Rows, Sheet, Source, _letters, check_quotes, split
from sim.rules.text import read_text
from sim.rules.workbooks.reading import is_workbook, workbook_sheet

log = logging.getLogger("insidelane")
T = TypeVar("T")
MAX_ROWS = 2000
_REMARKS = re.compile(r"date|day|notes?|comments?|remarks?|feedback|version|game|test|session|#|no|id|start|end|place")
_SUMMARY = re.compile(
    r"(?:grand |sub ?|overall )?(?:totals?|averages?|avg|mean|median|sum|overall)(?: (?:of |per )?(?:all |\d+ )?"
    r"(?:games?|time|length|minutes|rounds|scores?|averages?|avg))?"
)
_EXTREME = re.compile(r"min|max|minimum|maximum|shortest|longest|count|std? ?dev")  # Max may also be a player.
_READ_AS = {
    "players": "the players",
    "names": "the players in seat order",
    "winner": "who won",
    "rounds": "rounds",
    "turns": "all players' turns together",
    "minutes": "the time taken",
    "scores": "the scores",
    "score": "a score",
    "seat": "a player",
}


@dataclass(frozen=True)
class LoggedGame:
    line: int
    players: int | None = None
    result: str | None = None  # "won", "draw" or, in a co-op, "lost"
    winners: tuple[int, ...] = ()  # seats, from 1
    rounds: float | None = None
    turns: float | None = None
    minutes: float | None = None
    scores: tuple[int, ...] = ()  # of every seat, or of every team


@dataclass
class PlaytestLog:
    source: str  # for messages
    games: list[LoggedGame]
    read: dict[str, str] = field(default_factory=dict)  # by heading, what it was taken for
    passed_over: list[str] = field(default_factory=list)  # columns
    lines_passed_over: list[int] = field(default_factory=list)
    assumed_players: int | None = None  # where the log does not give them


def _header_in(rows: Rows) -> tuple[int, int]:
    """How many headings we know in the best row, and its index."""
    merits = [len({*map(heading_of, row[:200])} - {None}) for _, row in rows[:HEADER_WITHIN]] or [0]
    return max(merits), merits.index(max(merits))


def _sheet_of(path: Path) -> Sheet:
    if not is_workbook(source := Source(path)):
        text = read_text(path, warn=False)  # Only names could be garbled, and those are not kept.
        readings = {separator: split(text, separator, path) for separator in SEPARATORS}
        separator = max(readings, key=lambda each: _header_in(readings[each])[0])
        if text.strip():
            check_quotes(text, separator, readings[separator], path)
        return Sheet(str(path), readings[separator])
    try:
        return workbook_sheet(source, "playtest log", lambda rows: _header_in(rows)[0] > 1)
    except InputError as error:  # A log has no rules file that could name the sheet.
        raise InputError(re.sub("Say which beside.*", "Hide the others, or save the log as CSV.", str(error))) from None


def _cell(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


class _Reader:
    def __init__(self, sheet: Sheet, start: int, rules: Rules) -> None:
        self.sheet, self.rules, (self.line, self.header) = sheet, rules, sheet.rows[start]
        self.rows = [(line, row) for line, row in sheet.rows[start + 1 :] if any(row) or self._is_unworked(line, row)]
        if len(self.rows) > MAX_ROWS:
            raise InputError(
                f"{sheet.source} has {len(self.rows):,} rows, and the limit is {MAX_ROWS:,}. Keep the latest."
            )
        self._join_second_header()
        self.teams = len(rules.teams)
        self.columns = self._columns()

    def _is_unworked(self, line: int, row: list[str]) -> bool:
        unworked = self.sheet.marks.unworked
        return bool(unworked) and any((line, column) in unworked for column in range(len(row)))

    def _join_second_header(self) -> None:
        """As where P1, P2 and P3 stand under one Scores."""
        below = self.rows[0][1] if self.rows else []
        own = {column: cell for column, cell in enumerate(below) if cell and cell != _cell(self.header, column)}
        if len(own) > 1 and all((heading_of(cell) or Heading("")).seat for cell in own.values()):
            self.header = [own.get(at, _cell(self.header, at)) for at in range(max(len(below), len(self.header)))]
            del self.rows[0]

    def _columns(self) -> dict[int, Heading]:
        declared, found = getattr(self.rules, "declared", None), dict[int, Heading]()
        for column, cell in enumerate(self.header):
            if not (heading := heading_of(cell)):
                continue
            filled = [text for _, row in self.rows if (text := tidied(_cell(row, column)))]
            is_numbers = 2 * sum(bool(re.match(r"[-~]?\d", text)) for text in filled) > len(filled)
            if heading.kind == "seat" and is_numbers:
                heading = heading._replace(kind="score")
            elif heading.kind == "players" and heading.rank and any(re.search(r"\D[,;/&] ?\D", t) for t in filled):
                heading = heading._replace(kind="names")
            if filled and (not heading.kind.startswith("score") or (declared and declared.has_score)):
                found[column] = heading
            elif any(column == position[1] for position in self.sheet.marks.unworked):
                found[column] = heading  # to be refused at its first cell
        chosen: dict[tuple[str, int], int] = {}
        for column, heading in sorted(found.items(), key=lambda each: each[1].rank):
            twin = chosen.setdefault((heading.kind, heading.seat), column)
            if twin != column and found[twin].rank == heading.rank:
                both = f"{quoted(self.header[twin])} and {quoted(self.header[column])}"
                raise self.sheet.refusal((self.line, column), f"{both} could be the same thing. Call one 'notes'.")
        if any(kind == "score" for kind, _ in chosen):
            chosen.pop(("scores", 0), None)
        return {column: found[column] for column in sorted(chosen.values())}

    def _of(self, *kinds: str) -> list[int]:
        columns = (column for column, heading in self.columns.items() if heading.kind in kinds)
        return sorted(columns, key=lambda column: self.columns[column].seat)

    def _read(self, line: int, row: list[str], column: int, read: Callable[[str], T]) -> T | None:
        cell = _cell(row, column)
        self.sheet.check_formula((line, column), cell)
        if not tidied(cell):
            return None
        self.sheet.check_shown((line, column), "this game", "To leave it out, delete its row.")
        try:
            if len(cell) > 500:
                raise Unclear("this is too long to be read. Move remarks to a column called 'notes'.")
            if self.columns[column].kind != "minutes":
                cells.refuse_date(cell)
            return read(cell)
        except Unclear as error:
            raise self.sheet.refusal((line, column), str(error)) from None

    def _one(self, line: int, row: list[str], kind: str, read: Callable[[str], T]) -> T | None:
        return next((self._read(line, row, column, read) for column in self._of(kind)), None)

    def _players(self, line: int, row: list[str]) -> tuple[int | None, list[str]]:
        given = {at: self._read(line, row, at, cells.players_in) for at in self._of("players", "names")}
        for at, each in given.items():
            if isinstance(each, list) and len(each) == 1 and not self.rules.is_cooperative:
                why = f"{quoted(row[at])} is neither a number of players nor all their names. Type one such as 3."
                raise self.sheet.refusal((line, at), why)
        seated = [tidied(_cell(row, at)) for at in self._of("seat")]
        if any(seated) and [self.columns[at].seat for at in self._of("seat")][-1] == len(seated):
            last = max(place for place, name in enumerate(seated) if name)
            if not given or not any(given.values()) or all(seated[:last]):
                given[self._of("seat")[last]] = seated[: last + 1]
        counts = {at: each if isinstance(each, int) else len(each) for at, each in given.items() if each}
        if len(set(counts.values())) > 1:
            told = listed(sorted(set(counts.values())))
            raise self.sheet.refusal((line, max(counts)), f"the row gives both {told} players. Correct one.")
        return next(iter(counts.values()), None), next((each for each in given.values() if isinstance(each, list)), [])

    def _scores(self, line: int, row: list[str], players: int | None) -> list[int]:
        if columns := self._of("score"):
            by_seat = {self.columns[at].seat: self._read(line, row, at, cells.score_in) for at in columns}
            scores = [score for score in by_seat.values() if score is not None]
            last = max((seat for seat, score in by_seat.items() if score is not None), default=0)
            is_doubted = any("?" in _cell(row, at) and by_seat[self.columns[at].seat] is None for at in columns)
            if last <= (players or last) and (is_doubted or len(scores) < max(last, self.teams or players or 2)):
                return []
            if self.teams and players and len(scores) not in (self.teams, players) and last <= players:
                return []
            column, count = next((at for at in columns if self.columns[at].seat == last), 0), last
        else:
            scores = self._one(line, row, "scores", cells.scores_in) or []
            column, count = next(iter(self._of("scores")), 0), len(scores)
        fewest = 1 if self.rules.is_cooperative else 2
        if scores and (count not in (players or count, self.teams) or count < fewest):
            raise self.sheet.refusal(
                (line, column),
                f"the row has {counted(count, 'score')} for {counted(players or self.rules.players, 'player')}. "
                "Give one for each, or call the column 'notes'.",
            )
        return scores

    def _check_width(self, line: int, row: list[str]) -> None:
        """A comma that is typed within a cell of a CSV file moves the rest of the row along."""
        if any(row[len(self.header) :]) and not _REMARKS.fullmatch(words_of(self.header[-1])):
            why = "the row has more cells than the header. Put quotes round a cell that holds a comma."
            raise self.sheet.refusal((line, len(self.header)), why)

    def game(self, line: int, row: list[str], usual: int | None) -> LoggedGame | None:
        self._check_width(line, row)
        players, names = self._players(line, row)
        scores = self._scores(line, row, players)
        players = players or (len(scores) if scores and not self.teams else usual)
        ending = self._one(line, row, "winner", lambda cell: cells.ending_in(cell, names, self.rules.is_cooperative))
        result, winners = ending or Ending("")
        if wrong := [seat for seat in winners if not 1 <= seat <= (players or seat)]:
            seats = f"the row has {counted(players, 'player')}, and seats" if players else "seats"
            raise self.sheet.refusal(
                (line, self._of("winner")[0]), f"there is no seat {wrong[0]}: {seats} count from 1."
            )
        rounds = self._one(line, row, "rounds", lambda cell: cells.count_in(cell, "rounds"))
        turns = self._one(line, row, "turns", lambda cell: cells.count_in(cell, "turns"))
        minutes = self._one(line, row, "minutes", lambda c: cells.minutes_in(c, self.header[self._of("minutes")[0]]))
        if result == "unfinished" or not (result or rounds or turns or minutes or scores):
            return None
        return LoggedGame(line, players, result or None, winners, rounds, turns, minutes, tuple(scores))

    def _sums_up(self, row: list[str], above: Rows) -> bool:
        """Of a last row with no label, whose every figure is the total or the mean of its column."""
        filled = [column for column, cell in enumerate(row) if tidied(cell)]
        if len(above) < 3 or not filled or not set(filled) <= set(self.columns) - set(self._of("winner")):
            return False
        is_total = is_mean = True
        for column in filled:
            known = [each for _, other in above if (each := number_in(tidied(_cell(other, column)))) is not None]
            if (value := number_in(tidied(row[column]))) is None and re.fullmatch(r"\d+\.\d{3}", row[column]):
                value = float(row[column])
            if value is None or len(known) < 2:
                return False
            is_total &= abs(value - sum(known)) < 0.01
            is_mean &= abs(value - sum(known) / len(known)) <= 0.5
        # A game may well be of the mean length, so that row must also lack something that all the others have.
        lacks = any(
            not _cell(row, at) and all(_cell(other, at) for _, other in above) for at in range(len(self.header))
        )
        return is_total or (is_mean and lacks)

    def rows_of_games(self) -> Rows:
        kept: Rows = []
        follows_a_summary = False
        for line, row in self.rows:
            filled = [cell for cell in row if cell] or [""]
            label = words_of(filled[0])
            # Further along, "average" may be a remark on a game, so the row must also lack a winner or the like.
            is_gappy = not all(_cell(row, at) for at in self._of("players", "names", "winner"))
            labels = [*map(words_of, filled)] if is_gappy else [label]
            follows_a_summary = any(
                _SUMMARY.fullmatch(each) or (follows_a_summary and _EXTREME.fullmatch(each)) for each in labels
            )
            is_header = all(words_of(_cell(row, at)) == words_of(self.header[at]) for at in self.columns)
            is_caption = len(filled) == 1 < len(self.columns) and bool(re.match(r"[^\W\d]{3}", label))
            is_caption = is_caption and row.index(filled[0]) not in self._of("winner", "minutes")
            if not (follows_a_summary or is_header or is_caption or re.match(r"#(?: |[a-z])|//", filled[0])):
                kept.append((line, row))
        for _ in ("total", "mean"):
            if kept and (self._sums_up(kept[-1][1], kept[:-1]) or self._sums_up(kept[-1][1], kept[:-2])):
                del kept[-1]
        return kept

    def passed_over(self) -> dict[int, str]:
        used = {column for row in (self.header, *(row for _, row in self.rows)) for column, c in enumerate(row) if c}
        return {column: _cell(self.header, column) for column in sorted(used - set(self.columns))}


def _safe_name(column: int, heading: str) -> str:
    """An unknown heading may be a person's name."""
    return heading if heading_of(heading) or _REMARKS.fullmatch(words_of(heading)) else f"column {_letters(column)}"


def read_playtests(path: str | Path, rules: Rules) -> PlaytestLog:
    sheet = _sheet_of(Path(path))
    known, start = _header_in(sheet.rows)
    wanted = "Give it a row a game, under headings such as Players, Winner, Rounds, Minutes and Scores."
    if not known:
        raise InputError(f"{sheet.source} has no header that a playtest log would have. {wanted}")
    reader = _Reader(sheet, start, rules)
    gives_players = any(heading.kind in ("players", "names", "seat") for heading in reader.columns.values())
    allowed = declared.settings["players"] if (declared := getattr(rules, "declared", None)) else None
    usual = rules.players if not gives_players or (allowed and allowed.low == allowed.high) else None
    games = [game for line, row in reader.rows_of_games() if (game := reader.game(line, row, usual))]
    if not games:
        raise InputError(f"{sheet.source} holds no game with a winner, a length or scores. {wanted}")
    unread, lines = reader.passed_over(), {game.line for game in games}
    is_assumed = not gives_players and not all(game.scores and not reader.teams for game in games)
    found = PlaytestLog(
        source=sheet.source,
        games=games,
        read={" ".join(reader.header[at].split()): _READ_AS[each.kind] for at, each in reader.columns.items()},
        passed_over=[_safe_name(column, heading) for column, heading in unread.items()],
        lines_passed_over=[line for line, _ in reader.rows if line not in lines],
        assumed_players=rules.players if is_assumed else None,
    )
    columns = [quoted(heading) if heading else f"column {_letters(at)}" for at, heading in unread.items()]
    told = how_read(found.read, columns, found.lines_passed_over, found.assumed_players)
    log.info("%s has %s. %s", sheet.source, counted(len(games), "game"), told)
    return found


def how_read(read: dict[str, str], columns: Sequence[str], lines: Sequence[int], assumed_players: int | None) -> str:
    told = f"Read: {listed(f'{heading} as {meaning}' for heading, meaning in read.items())}."
    unread = [*columns[:12], *(f"line {line}" for line in lines[:8])]
    if more := len(columns) + len(lines) - len(unread):
        unread.append(f"{more:,} more")
    told += f" Passed over: {listed(unread)}." if unread else ""
    if assumed_players:
        told += f" Where it does not give the number of players, that is taken as {assumed_players}."
    return told
