"""How a learned player takes a decision, and in training notes it down."""

import math
from collections.abc import Callable
from typing import Any

from sim.engine.players import part_score, player_with
from sim.engine.referee import NOBODY
from sim.engine.steward.cells import referee_of, steward_of, worth_of
from sim.engine.steward_state import QUESTION
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, copy_bytes, record_at
from sim.jit.vectors import dot_of_positives, sum_rows
from sim.learning.mind import (
    ENTRY,
    HEAD_START,
    MOST_FEATURES,
    MOST_OPTIONS,
    OUTPUTS,
    TABLES,
    Diary,
    Mind,
    find_chances,
    output_row,
    to_shares,
)
from sim.learning.rule_features import describe_answer, describe_house

_CERTAIN = 1e9
# The critic's estimates waver by about as much as near options differ. In play, a little of the teacher's score
# steadies them: each of its steps counts for this much chance.
_TRUST = 0.005


@kernel
def _sum_into(mind: Mind, total: Any, start: Any, table: int) -> None:
    if rarely(mind.next_row > mind.rows):
        raise ValueError("it has too few weights for its own rules, so its file is damaged")
    sum_rows(address_of(total), address_of(start), table, address_of(mind.features), mind.count)


@kernel
def _write_features(mind: Mind, is_noting: bool) -> None:
    if is_noting:
        diary = record_at(Diary, mind.diary)
        diary.words[diary.word_count] = mind.count
        copy_bytes(address_of(diary.words) + 4 * diary.word_count + 4, address_of(mind.features), 4 * mind.count)
        diary.word_count += 1 + mind.count


@kernel
def _begin_entry(mind: Mind, options: int) -> int:
    """Where it begins, or NOBODY outside training and when the diary is full."""
    if mind.diary == 0:
        return NOBODY
    diary = record_at(Diary, mind.diary)
    if diary.entry_count == len(diary.entries) or diary.word_count + (options + 3) * MOST_FEATURES > len(diary.words):
        return NOBODY
    diary.word_count += ENTRY
    return diary.word_count - ENTRY


@kernel
def _end_entry(mind: Mind, first: int, fields: tuple[int, int, int, int, int]) -> None:
    diary = record_at(Diary, mind.diary)
    diary.entries[diary.entry_count], diary.entry_count = first, diary.entry_count + 1
    for field, value in enumerate(fields):
        diary.words[first + field] = value


def thinker(
    describe_position: Callable[[Any, Mind, Any], None],
    describe_option: Callable[[Any, Mind, Any, int], None],
    outcome_of: Callable[[Any, int], float] | None = None,
    teach_all: Callable[[Any, Mind, Any], bool] | None = None,
) -> Callable[[Any, Any], int]:
    """A game's picking function, from its features. An option's index is NOBODY for the position as it is.

    With `outcome_of`, an option's features tell where it leads, and the critic judges by them. That function gives
    the player's chance where an option ends the game, and else -1. The actor then only answers house rules.
    `teach_all` fills in the teacher's scores for all the options at once, and says whether it could.
    """
    judges_ahead = outcome_of is not None
    outcome, teach = outcome_of or _no_outcome, teach_all or _teach_none

    @subroutine
    def see_position(race: Any, mind: Mind, params: Any) -> int:
        """Return where the options' rows begin."""
        mind.count, mind.next_row = 0, TABLES
        describe_position(race, mind, params)
        describe_house(race, mind)
        return mind.next_row

    @subroutine
    def see_option(race: Any, mind: Mind, params: Any, first_row: int, index: int) -> None:
        mind.count, mind.next_row = 0, first_row
        describe_option(race, mind, params, index)
        describe_answer(race, mind, index)

    @kernel
    def best_ahead(race: Any, mind: Mind, params: Any, first_row: int) -> int:
        best, best_chance, is_taught = 0, -math.inf, mind.diary == 0 and teach(race, mind, params)
        for index in range(race.option_count):
            chance = (outcome(race, index) - 0.5) * _CERTAIN
            if outcome(race, index) < 0:
                see_option(race, mind, params, first_row, index)
                _sum_into(mind, mind.units, mind.position, mind.critic)
                find_chances(mind, race.players)
                chance = mind.chances[0]
                if is_taught:
                    chance += _TRUST * mind.taught[index]
                elif mind.diary == 0:
                    chance += _TRUST * part_score(params, 0, race, race.options[index])
            best, best_chance = either(chance > best_chance, index, best), max(chance, best_chance)
        return best

    @kernel
    def ask_teacher(race: Any, mind: Mind, params: Any, count: int) -> int:
        best = 0
        for index in range(count):
            if race.decision == QUESTION:
                mind.taught[index] = steward_of(race).worths[index]
            else:
                mind.taught[index] = part_score(params, 0, race, race.options[index]) + worth_of(race, index)
            best = index if mind.taught[index] > mind.taught[best] else best
        return best

    @kernel
    def most_appealing(
        race: Any, mind: Mind, params: Any, first_row: int, count: int, taught: int, is_noting: bool
    ) -> int:
        """In training it draws by appeal, so that it tries things."""
        best = 0
        for index in range(count):
            see_option(race, mind, params, first_row, index)
            _write_features(mind, is_noting)
            _sum_into(mind, mind.units, mind.position, mind.actor)
            appeal = dot_of_positives(address_of(mind.units), output_row(mind, mind.actor, OUTPUTS - 1))
            mind.appeal[index] = appeal + HEAD_START * (index == taught)
            best = index if mind.appeal[index] > mind.appeal[best] else best
        if mind.diary:
            to_shares(mind.appeal, count)
            best, left = 0, params.chance - mind.appeal[0]
            while left > 0 and best < count - 1:
                best += 1
                left -= mind.appeal[best]
        return best

    @kernel
    def think(race: Any, params: Any) -> int:
        """Has taught itself by playing, and takes the option that it has learned wins most."""
        mind = record_at(Mind, player_with(params).mind)
        first_row, chosen, taught = see_position(race, mind, params), 0, 0
        if mind.is_measuring:
            see_option(race, mind, params, first_row, NOBODY)
            mind.rows = mind.next_row
            return 0
        options = 0 if judges_ahead and race.decision != QUESTION else min(race.option_count, MOST_OPTIONS)
        entry = _begin_entry(mind, options)
        _write_features(mind, entry != NOBODY)
        _sum_into(mind, mind.position, mind.zeros, mind.actor if options else mind.critic)
        if options == 0:
            chosen = best_ahead(race, mind, params, first_row)
            entry = entry if outcome(race, chosen) < 0 else NOBODY
        if entry != NOBODY:
            see_option(race, mind, params, first_row, NOBODY if options else chosen)
            mind.features[mind.count] = record_at(Diary, mind.diary).table
            mind.count += not judges_ahead
            _write_features(mind, True)
        if options > 0:
            taught = ask_teacher(race, mind, params, options)
            chosen = most_appealing(race, mind, params, first_row, options, taught, entry != NOBODY)
        if entry != NOBODY:
            _end_entry(mind, entry, (referee_of(race).row, race.me, options, chosen, taught))
        return chosen

    return think


@kernel
def _no_outcome(race: Any, index: int) -> float:
    return -1.0


@kernel
def _teach_none(race: Any, mind: Mind, params: Any) -> bool:
    return False
