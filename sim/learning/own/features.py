"""A position and an option as rows of the weights. Saved players rest on these, so a change needs a new FEATURES.

An option is told by its choices and by what it is sure to change: it is tried out, up to the next luck or question.
Both are read from a position whose hidden parts have been dealt afresh, so neither can give anything away.
"""

from sim.games.own.cells import NEW_TURN, OVER, View
from sim.games.own.kernels import NO_LEAD, lead_or_none, state_of
from sim.games.own.keys import CARD, CATEGORY, LIST, NUMBER, SEAT, mixed, option_key, parts_row
from sim.games.own.piles import FIRST, KIND, KNOWN, LENGTH
from sim.games.own.schema import MOST_KINDS
from sim.games.own.worth import is_partner, result_of
from sim.jit.bits import shift_down
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import INT, LONG, Array, field, link, long_at, record
from sim.jit.translating.stored_values import STORED_CELLS
from sim.learning.own.plan import CardFacts, Place, Plan
from sim.learning.weights import OWN_ROWS

ROW_BITS = OWN_ROWS.bit_length() - 1
ROWS, MOST_FEATURES = 1 << ROW_BITS, 4096  # the second, of one position or option
_SPREAD = 0x5851F42D4C957F2D
_EXACT, _SMALL_PILE, _SCANNED_PILE, _MOST_COMPARED, _MOST_PIECES = 128, 14, 56, 24, 16
# What a feature says of the thing that it is about. A number takes four in a row.
_VALUE, _BEHIND, _BECOMES, _CHANGE, _LENGTH, _OWNED = range(0, 24, 4)
_HOLDS, _COLUMN, _ON_TOP, _AT_THE_BOTTOM, _IN_SUIT, _HIGHER, _FOLLOWS, _WAS, _BEATS, _AMONG, _BESIDE = range(24, 35)
_BIAS, _ORDER, _TURN, _ASKED, _ROLLS, _LEAD, _NEXT, _ENDS, _STOPS = range(1 << 20, 10 << 20, 1 << 20)


@record
class Features:
    plan: Plan = link(Plan)
    me: int = field(LONG)
    players: int = field(LONG)
    lead: int = field(LONG)  # in the position
    copies: Array = field(INT, MOST_KINDS)  # all 0 between uses
    pieces: Array = field(LONG, _MOST_PIECES)  # keys of what stands on a board's spaces
    piece_count: int = field(LONG)  # It goes on past the end.
    count: int = field(LONG)
    rows: Array = field(INT, MOST_FEATURES)


@kernel
def _add(f: Features, key: int, says: int, value: int) -> None:
    f.rows[f.count] = shift_down(mixed(key + says, value) * _SPREAD, 64 - ROW_BITS)
    f.count += f.count < MOST_FEATURES - 1


@kernel
def _squashed(number: int) -> int:
    """Past `_EXACT`, there are 32 steps to each doubling."""
    size, doublings = abs(number), 0
    while size >= _EXACT:
        size, doublings = size >> 1, doublings + 1
    size = (size + 64 >> 1) + 32 * doublings + 32 if doublings else size
    return size if number >= 0 else -size


@subroutine
def _add_number(f: Features, key: int, says: int, number: int) -> None:
    """In ever wider steps too, so that what is learned of one value carries over to its neighbours."""
    number = _squashed(number)
    _add(f, key, says, number)
    if abs(number) > 1:
        _add(f, key, says + 1, number + 2 >> 2)
    if abs(number) > 4:
        _add(f, key, says + 2, number + 3 >> 3)
    if abs(number) > 10:
        _add(f, key, says + 3, number + 21 >> 5)


@kernel
def _places_on(f: Features, seat: int) -> int:
    return seat - f.me + f.players * (seat < f.me)


@kernel
def _add_card(f: Features, key: int, says: int, kind: int) -> None:
    card = f.plan.cards[kind]
    _add(f, key, says, card.key)
    for column in range(f.plan.columns):
        _add(f, key, says, card.columns[column])


@subroutine
def _add_value(f: Features, key: int, says: int, holds: int, value: int) -> None:
    """A seat or a card is 1 more here, and 0 is None."""
    if holds == NUMBER:
        _add_number(f, key, says, value)
    elif holds == CARD and value:
        _add_card(f, key, says, value - 1)
    else:
        _add(f, key, says, _places_on(f, value - 1) + 1 if holds == SEAT and value else value)


@kernel
def _knows(f: Features, place: int) -> bool:
    return place >> KNOWN >> f.me & 1 != 0


@kernel
def _tally(f: Features, view: View, pile: Place, all_of_them: bool) -> None:
    for at in range(pile.at + FIRST, pile.at + FIRST + view.own[pile.at + LENGTH]):
        f.copies[view.own[at] & KIND] += all_of_them or _knows(f, view.own[at])


@kernel
def _add_tally(f: Features, key: int, says: int, kinds: int) -> None:
    for kind in range(kinds):
        if f.copies[kind]:
            copies, card = f.copies[kind], f.plan.cards[kind].key
            _add(f, key, says, card + (copies if copies < 5 else 4 + min(copies, 30) // 3))
            if copies > 1:
                _add(f, key, says, card - 1 - (copies > 3))
            f.copies[kind] = 0


@subroutine
def _describe_pile(f: Features, view: View, pile: Place) -> None:
    key, length, first = pile.keys[f.me], view.own[pile.at + LENGTH], pile.at + FIRST
    _add_number(f, key, _LENGTH, length)
    if length > _SMALL_PILE:
        _tally(f, view, pile, False)
        _add_tally(f, key, _HOLDS, view.kinds)
    else:
        for at in range(first, first + length):
            if _knows(f, view.own[at]):
                card = f.plan.cards[view.own[at] & KIND]
                _add(f, key, _HOLDS, card.key)
                for column in range(f.plan.columns):
                    _add(f, key, _COLUMN, card.columns[column])
    # The order of a hand means nothing.
    if length and pile.seers != 1 << f.me and _knows(f, view.own[first + length - 1]):
        _add_card(f, key, _ON_TOP, view.own[first + length - 1] & KIND)


@kernel
def _describe_own_decks(f: Features, view: View) -> None:
    """A player knows what its own deck is made of, though not where the cards are."""
    for later in range(min(f.players, 2)):
        for index in range(len(f.plan.piles)):
            if f.plan.piles[index].owner == (f.me + later) % f.players:
                _tally(f, view, f.plan.piles[index], True)
        _add_tally(f, later, _OWNED, view.kinds)


@subroutine
def describe_position(f: Features, view: View, imagined: View) -> None:
    """Nothing tells three or more players their seats, or they could learn to gang up on one of them."""
    f.count, f.piece_count, f.me, f.players, plan = 0, 0, view.me, view.players, f.plan
    _add(f, _BIAS, 0, 0)
    _add(f, _BIAS, 1, view.me if view.players == 2 else -view.players)
    _add(f, _ORDER, 0, _places_on(f, view.active) * view.direction)
    _add(f, _ORDER, 1, view.turn % view.players)
    _add_number(f, _TURN, 0, view.turn // view.players)
    _add(f, _ASKED, 0, 0 if view.is_listing_moves else view.rows[0])
    if plan.sees_rolls and view.rolled:
        _add_number(f, _ROLLS, 0, view.rolled)
    for seat in range(view.players):
        if view.out >> seat & 1 or view.skips[seat]:
            _add(f, _ORDER, 2 + (view.out >> seat & 1), _places_on(f, seat))
    f.lead = lead_or_none(imagined, view.me) if plan.has_score else NO_LEAD
    if f.lead != NO_LEAD:
        _add_number(f, _LEAD, _VALUE, f.lead)
    for index in range(len(plan.values)):
        place = plan.values[index]
        value = imagined.own[place.at]
        if place.seers >> f.me & 1 and (value or not place.is_sparse):
            _add_value(f, place.keys[f.me], _VALUE, place.holds, value)
            if place.is_sparse:
                whose = _places_on(f, value - 1) if place.holds == SEAT else 0
                f.pieces[f.piece_count % _MOST_PIECES], f.piece_count = place.keys[f.me] + whose, f.piece_count + 1
            if place.is_pooled:
                _add(f, place.pooled_keys[f.me], _VALUE, _squashed(value))
            if place.seat_stride and place.owner != f.me:
                _add_number(f, place.keys[f.me], _BEHIND, value - imagined.own[place.at + f.me - place.owner])
    for index in range(len(plan.piles)):
        _describe_pile(f, imagined, plan.piles[index])
    if plan.has_own_decks:
        _describe_own_decks(f, imagined)


@kernel
def _strength(card: CardFacts, trumps: int, led: int) -> int:
    return (2 * (card.suit == trumps) + (card.suit == led) << 32) + card.rank


@kernel
def _contest(f: Features, view: View, pile: Place, card: CardFacts, trumps: int) -> int:
    """Were the pile a trick: how many cards it has, which of them is the best, and whether this one beats that."""
    length, first = view.own[pile.at + LENGTH], pile.at + FIRST
    led, best, best_at = f.plan.cards[view.own[first] & KIND].suit, -(1 << 40), 0
    for at in range(length):
        strength = _strength(f.plan.cards[view.own[first + at] & KIND], trumps, led)
        if strength > best:
            best, best_at = strength, at
    return 16 * length + 2 * best_at + (_strength(card, trumps, led) > best)


@subroutine
def _compare_card(f: Features, view: View, key: int, kind: int) -> None:
    """With the cards that the seat knows of: how many of its suit each pile has, and how many of those are higher."""
    plan, card, trumps, contest, held, held_higher = f.plan, f.plan.cards[kind], -1, 0, 0, 0
    for index in range(len(plan.values)):
        place = plan.values[index]
        if place.suits_at >= 0 and place.seers >> f.me & 1:
            trumps = plan.suits[place.suits_at + view.own[place.at]]
            _add(f, key + place.keys[f.me], _FOLLOWS, trumps == card.suit)
    unseen = 0
    for index in range(min(len(plan.piles), _MOST_COMPARED)):
        pile, in_suit, higher = plan.piles[index], 0, 0
        length, first, about = view.own[pile.at + LENGTH], pile.at + FIRST, key + pile.keys[f.me]
        for at in range(first, first + length if length <= _SCANNED_PILE else first):
            other = plan.cards[view.own[at] & KIND]
            is_higher = other.suit == card.suit and other.rank > card.rank
            if _knows(f, view.own[at]):
                in_suit, higher = in_suit + (other.suit == card.suit), higher + is_higher
            else:
                unseen += is_higher
        if 0 < length <= _SCANNED_PILE and pile.seers >> f.me & 1:
            _add(f, about, _IN_SUIT, min(in_suit, 9))
            _add(f, about, _HIGHER, min(higher, 3) + 4 * (in_suit > 0))
            if pile.owner == f.me and not held:
                held, held_higher = in_suit, higher
            if pile.owner < 0 and length < f.players and not contest:
                contest = _contest(f, view, pile, card, trumps)
                _add(f, about, _BEATS, contest)
            if pile.seers != 1 << f.me:
                lowest, top = plan.cards[view.own[first] & KIND], plan.cards[view.own[first + length - 1] & KIND]
                _add(f, about, _AT_THE_BOTTOM, lowest.suit == card.suit)
                _add(f, about, _ON_TOP, 64 * (top.suit == card.suit) + min(max(card.rank - top.rank, -14), 14))
    _add(f, key, _HIGHER, min(unseen, 8))
    # What a card is worth depends on these together.
    situation = 2 * contest + (trumps == card.suit)
    _add(f, key + situation * 64, _BEATS, min(unseen, 3))
    _add(f, key + situation * 64, _AMONG, 2 * (held_higher == 0) + (held_higher >= held - 1))


@subroutine
def describe_choices(f: Features, view: View, imagined: View, index: int) -> None:
    state, first = state_of(view), index * STORED_CELLS
    code, has_a_seat = view.rows[first], False
    row, f.count = parts_row(state, code), 0
    _add(f, code, 0, 0)
    for part in range(state.parts[row + 1]):
        holds, value, key = state.parts[row + 2 + part], view.rows[first + 1 + part], mixed(code, part)
        if holds >= LIST:
            _add(f, key, _LENGTH, long_at(value) if value else 0)
            for item in range(long_at(value) if value and holds >> 4 == 1 else 0):
                each = long_at(long_at(value + 16) + 8 * item)
                _add_value(f, key, _VALUE, (holds & 15) - LIST, each + ((holds & 15) - LIST > CATEGORY))
            continue
        _add_value(f, key, _VALUE, holds, value + (holds > CATEGORY))
        has_a_seat |= holds == SEAT
        if holds == CARD and f.plan.has_suits:
            _compare_card(f, imagined, key, value)
        for other in range(len(f.plan.values) if holds == SEAT else 0):
            place = f.plan.values[other]
            if place.owner == value and place.seers >> f.me & 1 and not place.is_sparse:
                _add_value(f, key + place.keys[value], _VALUE, place.holds, imagined.own[place.at])
    if state.parts[row + 1] > 1 and not has_a_seat:
        _add(f, code, 1, option_key(view, index))


@kernel
def _describe_change(f: Features, place: Place, old: int, new: int) -> None:
    key, pooled = place.keys[f.me], place.pooled_keys[f.me]
    _add_value(f, key, _BECOMES, place.holds, new)
    if place.holds == NUMBER:
        _add_number(f, pooled or key, _CHANGE, new - old)
    if pooled:
        _add_value(f, pooled, _BECOMES, place.holds, new)
        _add_value(f, pooled + _WAS, _BECOMES, place.holds, old)
    # A net is slow to find out that two spaces matter together, as where one piece can take another.
    for piece in range(f.piece_count if place.is_sparse and f.piece_count <= _MOST_PIECES else 0):
        _add(f, key + (new > old), _BESIDE, f.pieces[piece])


@subroutine
def describe_effect(f: Features, before: View, after: View, stopped_by: int) -> None:
    """`stopped_by` is 0 if the move came to its end, and otherwise stands for the die or the question that it met."""
    plan = f.plan
    if after.stage == OVER:
        _add(f, _ENDS, 0, int(2 * result_of(after, f.me)) if not after.plays_for_score else 0)
    elif stopped_by:
        _add(f, _STOPS, _places_on(f, after.me), stopped_by)
    else:
        _add(f, _NEXT, is_partner(after, f.me, after.seat), 2 * _places_on(f, after.seat) + (after.stage == NEW_TURN))
    for seat in range(f.players):
        if (after.out ^ before.out) >> seat & 1 or after.skips[seat] != before.skips[seat]:
            _add(f, _ENDS, 1 + (after.out >> seat & 1), _places_on(f, seat))
    lead = NO_LEAD if f.lead == NO_LEAD else lead_or_none(after, f.me)
    if lead != NO_LEAD and lead != f.lead:
        _add_number(f, _LEAD, _CHANGE, lead - f.lead)
    for index in range(len(plan.values)):
        place = plan.values[index]
        if after.own[place.at] != before.own[place.at] and place.seers >> f.me & 1:
            _describe_change(f, place, before.own[place.at], after.own[place.at])
    for index in range(len(plan.piles)):
        at = plan.piles[index].at + LENGTH
        if after.own[at] != before.own[at]:
            _add(f, plan.piles[index].keys[f.me], _CHANGE, min(max(after.own[at] - before.own[at], -6), 6))
