"""How the learned player of a designer's game takes a decision, and in training notes it."""

from sim.engine.players import Player
from sim.engine.streams import below, next_word
from sim.games.own.cells import MOST_OPTIONS, View
from sim.games.own.lookahead import STOPPED, imagine, lookahead_of, prepare_tries, scratch_of, try_out
from sim.jit.bits import call_strategy, shift_down
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import (
    DOUBLE,
    FLAG,
    INT,
    LONG,
    SHORT,
    Array,
    address_of,
    buffer,
    copy_bytes,
    field,
    record,
    record_at,
)
from sim.jit.translating.workspace import FAULT, SIGNAL
from sim.jit.vectors import ONE, ROW_BYTES, WIDTH, dot_of_positives, sum_rows
from sim.learning.network import softmax
from sim.learning.own.features import (
    MOST_FEATURES,
    ROWS,
    Features,
    describe_choices,
    describe_effect,
    describe_position,
)

OUTPUT = ROWS  # the row after the features
_MOST_TRIED = 100  # options. With more, none is tried out.
_SELDOM = 0.03  # Of the likeliest option's chance. Training keeps every option alive, and play drops those below this.
_MISTAKE_HEAT = 6.0  # by which a mistake flattens the logits


@record
class Decision:
    """In a game's notes. Lists of features follow, each after its length: the position's, and each option's."""

    seat: int = field(INT)
    options: int = field(INT)
    chosen: int = field(INT)


@record
class Notes:
    """The decisions of one game in training."""

    starts: Array = buffer(INT, scratch=True)  # where each begins in `words`
    count: int = field(LONG)
    words: Array = buffer(INT, scratch=True)
    word_count: int = field(LONG)


@record
class Nets:
    zeros: Array = field(SHORT, WIDTH)  # Rows come first, so that `aligned_record` aligns them.
    position: Array = field(SHORT, WIDTH)
    units: Array = field(SHORT, WIDTH)
    critic: int = field(LONG)  # the addresses of the two tables of weights
    actor: int = field(LONG)
    mixes: bool = field(FLAG)  # whether it draws by its chances in play too
    mistakes: float = field(DOUBLE)  # the share of its decisions
    notes_at: int = field(LONG)  # in training
    model_at: int = field(LONG)  # in training, a player whose choices it takes and learns to copy, or 0
    random_decisions: int = field(LONG)  # to come, so that training meets positions that good play never leads to
    work: int = field(LONG)  # a measure of the time spent, which is the same on every machine
    features: Features = field(Features)
    chances: Array = field(DOUBLE, MOST_OPTIONS)


@kernel
def output_of(nets: Nets, units: Array, table: int) -> float:
    return dot_of_positives(address_of(units), table + OUTPUT * ROW_BYTES) * (1 / ONE**2)


@kernel
def _sum_features(nets: Nets, total: Array, start: Array, is_noted: bool) -> None:
    features = nets.features
    sum_rows(address_of(total), address_of(start), nets.actor, address_of(features.rows), features.count)
    nets.work += features.count
    if is_noted:
        notes = record_at(Notes, nets.notes_at)
        notes.words[notes.word_count] = features.count
        copy_bytes(address_of(notes.words) + 4 * (notes.word_count + 1), address_of(features.rows), 4 * features.count)
        notes.word_count += 1 + features.count


@kernel
def _begin_note(nets: Nets, count: int) -> bool:
    """A game that drags on is learned from only as far as there is room."""
    notes = record_at(Notes, nets.notes_at)
    if not nets.notes_at or notes.count == len(notes.starts):
        return False
    if notes.word_count + (min(count, _MOST_TRIED) + 2) * MOST_FEATURES + 200 * count > len(notes.words):
        return False
    notes.starts[notes.count], notes.count, notes.word_count = notes.word_count, notes.count + 1, notes.word_count + 3
    return True


@subroutine
def set_logits(nets: Nets, view: View, count: int, luck: int, is_noted: bool) -> None:
    features, lookahead = nets.features, lookahead_of(view)
    imagined, after = imagine(view, luck), scratch_of(lookahead)
    describe_position(features, view, imagined)
    _sum_features(nets, nets.position, nets.zeros, is_noted)
    tries = count <= _MOST_TRIED and not view.is_together
    prepare_tries(lookahead, lookahead.stop_at_question, lookahead.stop_at_luck, luck)
    for index in range(count):
        describe_choices(features, view, imagined, index)
        status = try_out(view, index, 1) if tries else SIGNAL + FAULT
        if status != SIGNAL + FAULT:  # A slip is reported when a real game meets it.
            met = after.rows[0] if lookahead.has_met_a_question else after.event[0]
            describe_effect(features, imagined, after, met if status == STOPPED else 0)
        _sum_features(nets, nets.units, nets.position, is_noted)
        nets.chances[index] = output_of(nets, nets.units, nets.actor)
    nets.work += (1 + count * tries) * (
        12 + len(features.plan.values) // 4 + 4 * len(features.plan.piles) + view.kinds // 2
    )


@kernel
def _drawn(nets: Nets, count: int, luck: int, least: float) -> int:
    """By the chances, of those that are at least so likely beside the likeliest."""
    softmax(nets.chances, count)
    top, total, last = 0.0, 0.0, 0
    for index in range(count):
        top = max(top, nets.chances[index])
    for index in range(count):
        total += nets.chances[index] * (nets.chances[index] >= least * top)
    left = shift_down(luck, 11) * 2.0**-53 * total
    for index in range(count):
        if nets.chances[index] >= least * top and left >= 0:
            left, last = left - nets.chances[index], index
    return last


def choose(view_address: int, player_address: int, count: int) -> int:
    view, player = record_at(View, view_address), record_at(Player, player_address)
    nets = record_at(Nets, player.network)
    if nets.random_decisions > 0:
        nets.random_decisions -= 1
        return below(player.stream, count)
    is_noted = _begin_note(nets, count)
    set_logits(nets, view, count, next_word(player.stream), is_noted)
    least = 0.0 if nets.notes_at else _SELDOM if nets.mixes else 1.0
    if nets.mistakes and below(player.stream, 1 << 20) < nets.mistakes * (1 << 20):
        least = 0.0
        for index in range(count):
            nets.chances[index] /= _MISTAKE_HEAT
    chosen = _drawn(nets, count, next_word(player.stream), least)
    if nets.model_at:
        chosen = call_strategy(record_at(Player, nets.model_at).code[0], view_address, nets.model_at, count)
    if is_noted:
        notes = record_at(Notes, nets.notes_at)
        decision = record_at(Decision, address_of(notes.words) + 4 * notes.starts[notes.count - 1])
        decision.seat, decision.options, decision.chosen = view.me, count, chosen
    return chosen
