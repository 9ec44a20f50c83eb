"""How a learned player takes a decision, and in training notes it down."""

from collections.abc import Callable
from typing import Any

from sim.engine.players import part_score, player_with
from sim.engine.referee import NOBODY, referee_of
from sim.engine.streams import scramble
from sim.house_rules.hooks.counts import hooks_of, worth_of
from sim.house_rules.hooks.state import QUESTION, Race
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, copy_bytes, record_at
from sim.learning.mind import (
    APPEAL,
    ENTRY,
    HEAD_START,
    MOST_FEATURES,
    MOST_OPTIONS,
    TABLES,
    Diary,
    Mind,
    output_of,
    sum_into,
    to_shares,
)
from sim.learning.rule_features import describe_house


@kernel
def wins_tie(mind: Mind, params: Any, index: int, other: int) -> bool:
    """Whether an option is taken before an earlier one that is just as good. Options are listed by seat.

    The lots follow from the decision's luck, which is new at each decision.
    """
    return mind.draws_lots and scramble(params.luck + index) > scramble(params.luck + other)


@kernel
def _better_of(mind: Mind, params: Any, scores: Any, index: int, best: int) -> int:
    if scores[index] == scores[best]:
        return index if wins_tie(mind, params, index, best) else best
    return index if scores[index] > scores[best] else best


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
    best_ahead: Callable[[Any, Mind, Any, int], int] | None = None,
) -> Callable[[Any, Any], int]:
    """A game's picking function, from its features. An option's index is NOBODY for the position as it is.

    With `best_ahead`, an option's features tell where it leads, and that function picks the one that the critic likes
    best, given where their rows begin. The actor then only answers house rules.
    """
    judges_ahead, judge = best_ahead is not None, best_ahead or _first_option

    @subroutine
    def see_position(view: Race, mind: Mind, params: Any) -> int:
        """Return where the options' rows begin."""
        mind.count, mind.next_row = 0, TABLES
        describe_position(view, mind, params)
        if mind.rules:
            describe_house(view, mind)
        return mind.next_row

    @subroutine
    def see_option(view: Race, mind: Mind, params: Any, first_row: int, index: int) -> None:
        mind.count, mind.next_row = 0, first_row
        describe_option(view, mind, params, index)

    @kernel
    def ask_teacher(view: Race, mind: Mind, params: Any, count: int) -> int:
        best = 0
        for index in range(count):
            if view.decision == QUESTION:
                mind.taught[index] = hooks_of(view).worths[index]
            else:
                mind.taught[index] = part_score(params, 0, view, view.options[index]) + worth_of(view, index)
            best = _better_of(mind, params, mind.taught, index, best)
        return best

    @kernel
    def most_appealing(
        view: Race, mind: Mind, params: Any, first_row: int, count: int, taught: int, is_noting: bool
    ) -> int:
        """In training it draws by appeal, so that it tries things."""
        best = 0
        for index in range(count):
            see_option(view, mind, params, first_row, index)
            _write_features(mind, is_noting)
            sum_into(mind, mind.units, mind.position, mind.actor)
            mind.appeal[index] = output_of(mind, mind.actor, APPEAL) + HEAD_START * (index == taught)
            best = _better_of(mind, params, mind.appeal, index, best)
        if mind.diary:
            to_shares(mind.appeal, count)
            best, left = 0, params.chance - mind.appeal[0]
            while left > 0 and best < count - 1:
                best += 1
                left -= mind.appeal[best]
        return best

    @kernel
    def think(view: Race, params: Any) -> int:
        """Has taught itself by playing, and takes the option that it has learned wins most."""
        mind = record_at(Mind, player_with(params).mind)
        first_row, chosen, taught = see_position(view, mind, params), 0, 0
        if mind.is_measuring:
            see_option(view, mind, params, first_row, NOBODY)
            mind.rows = mind.next_row
            return 0
        options = 0 if judges_ahead and view.decision != QUESTION else min(view.option_count, MOST_OPTIONS)
        entry = _begin_entry(mind, options)
        _write_features(mind, entry != NOBODY)
        sum_into(mind, mind.position, mind.zeros, mind.actor if options else mind.critic)
        if options == 0:
            chosen = judge(view, mind, params, first_row)
        if entry != NOBODY:
            see_option(view, mind, params, first_row, NOBODY if options else chosen)
            mind.features[mind.count] = record_at(Diary, mind.diary).table
            mind.count += not judges_ahead
            _write_features(mind, True)
        if options > 0:
            taught = ask_teacher(view, mind, params, options)
            chosen = most_appealing(view, mind, params, first_row, options, taught, entry != NOBODY)
        if entry != NOBODY:
            _end_entry(mind, entry, (referee_of(view).row, view.me, options, chosen, taught))
        return chosen

    return think


@kernel
def _first_option(view: Race, mind: Mind, params: Any, first_row: int) -> int:
    return 0
