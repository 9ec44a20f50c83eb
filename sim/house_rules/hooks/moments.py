"""Call the rules at a moment. What is `variant_only` is compiled into the engine for house rules, and no other."""

from collections.abc import Callable
from typing import TypeVar

from sim.engine.referee import FAR, NOBODY, referee_of, tell
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.endings import check_winners
from sim.house_rules.hooks.state import (
    FIRST_DECISION,
    MAX_DEPTH,
    MAX_QUEUED,
    Hooks,
    Now,
    Race,
    RuleEvent,
    S,
    Target,
    Verb,
    When,
)
from sim.jit.bits import call_strategy, either, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine, variant_only
from sim.jit.records import address_of, copy

R = TypeVar("R", bound=Race)
_MOST_ACTIONS = 100_000  # in one turn


@variant_only
def has_rules(race: Race) -> bool:
    return True


@kernel
def has_rule_at(race: Race, when: int) -> bool:
    return hooks_of(race).rules_at[when] != 0


@kernel
def call_verb(race: Race, verb: int, a: int, b: int, c: int) -> int:
    """By address, so that a rule compiles without the game's own code."""
    status = hooks_of(race).status
    status.arguments[0], status.arguments[1], status.arguments[2] = a, b, c
    call_strategy(hooks_of(race).verb_handler, address_of(race), int(verb), 0)
    return status.result


@subroutine
def _refuse_to_go_on(hooks: Hooks) -> None:
    hooks.status.rule, hooks.status.line = hooks.status.last_rule, hooks.status.last_line
    raise RuntimeError("it keeps setting off itself or another rule, so that the turn would never end")


@kernel
def note_range(race: Race, number: float, low: int, high: int) -> None:
    """For the message of the error that is about to be raised."""
    fault = hooks_of(race).fault
    fault.is_out_of_range, fault.number, fault.low, fault.high = True, number, low, high


@kernel
def count_action(race: Race) -> None:
    """The running rule has come into play."""
    hooks = hooks_of(race)
    status, rule = hooks.status, hooks.status.rule - 1
    status.last_rule, status.last_line, status.actions = status.rule, status.line, status.actions + 1
    status.turns_acted[rule] += status.last_turn_acted[rule] != race.turn + 1
    status.last_turn_acted[rule] = race.turn + 1
    if rarely(status.actions > _MOST_ACTIONS):
        _refuse_to_go_on(hooks)


@kernel
def _fill(hooks: Hooks, now: Now, when: int, car: int) -> Now:
    copy(now, hooks.blank)
    now.when, now.car, now.round, now.by_rule = when, car, hooks.status.round, hooks.status.depth > 0
    return now


@kernel
def new_moment(race: Race, when: int, car: int) -> Now:
    """A moment, for the caller to add to and then hand to `call_rules`."""
    hooks = hooks_of(race)
    return _fill(hooks, hooks.moments[hooks.status.depth], when, car)


@kernel
def queue_moment(race: Race, when: int, car: int) -> Now:
    """A moment for the next `call_queued`, when it is safe for the rules to change things."""
    hooks = hooks_of(race)
    status = hooks.status
    if rarely(status.queued - status.dequeued == MAX_QUEUED - 1):
        _refuse_to_go_on(hooks)
    now = _fill(hooks, hooks.queue[status.queued & (MAX_QUEUED - 1)], when, car)
    status.queued += has_rule_at(race, when)
    return now


@kernel
def note_arrival(race: Race, now: Now, origin: int, space: int) -> None:
    """Once the car has moved on, no further rule is called for it."""
    now.origin, now.space, now._moves = origin, space, hooks_of(race).status.moves[now.car]


@kernel
def _call_each(race: Race, now: Now, rules: int) -> None:
    hooks = hooks_of(race)
    status = hooks.status
    if rarely(status.depth == MAX_DEPTH - 1):
        _refuse_to_go_on(hooks)
    outer_rule, outer_line = status.rule, status.line
    status.offers *= status.depth > 0
    status.depth += 1
    while rules and not (now._is_cancelled | now._is_decided) and (race.winner == NOBODY or now.when == When.GAME_ENDS):
        if now._moves != NOBODY and now._moves != status.moves[now.car]:
            break
        rule, rules = lowest_bit(rules), rules & (rules - 1)
        status.rule, now._has_acted, now._has_spoken, now._has_own_words = rule + 1, False, False, False
        call_strategy(hooks.code[rule], address_of(race), address_of(now), address_of(hooks.params[rule]))
    status.rule, status.line, status.depth = outer_rule, outer_line, status.depth - 1


@subroutine
def _call_and_check(race: Race, now: Now, rules: int) -> None:
    _call_each(race, now, rules)
    if rarely(hooks_of(race).status.named_winner != 0):
        check_winners(race, now, rules)


@kernel
def call_rules(race: Race, now: Now) -> None:
    if has_rule_at(race, now.when):
        _call_and_check(race, now, hooks_of(race).rules_at[now.when])


@kernel
def is_cancelled(race: Race, now: Now) -> bool:
    now._may_cancel = True
    call_rules(race, now)
    return now._is_cancelled


@kernel
def changed_number(race: Race, now: Now, number: int) -> int:
    """What the rules make of a number."""
    now.number, now._may_change = number, True
    call_rules(race, now)
    return now.number


@kernel
def is_kept_from(race: Race, card: int, car: int, space: int) -> bool:
    """Whether a rule keeps a card from being used on a car."""
    if not has_rule_at(race, When.TARGET):
        return False
    now = new_moment(race, When.TARGET, car)
    now.card, now.space = card, space
    return is_cancelled(race, now)


@subroutine
def _empty_queue(race: Race) -> None:
    hooks = hooks_of(race)
    status, now = hooks.status, hooks.moments[0]
    while status.dequeued < status.queued:
        copy(now, hooks.queue[status.dequeued & (MAX_QUEUED - 1)])
        status.dequeued += 1
        call_rules(race, now)
        if now.when == When.FINISH and not now._is_cancelled and race.winner == NOBODY:
            call_verb(race, Verb.DECLARE_WINNER, now.car, 0, 0)


@variant_only
def call_queued(race: Race) -> bool:
    """Call the rules for the queued moments, unless one is running. Return whether the turn is over."""
    status = hooks_of(race).status
    if status.dequeued < status.queued and status.depth == 0:
        _empty_queue(race)
    return race.winner != NOBODY or race.out_cars >> race.me & 1 != 0


@variant_only
def call_at_rest(race: Race, when: int, car: int) -> None:
    """A moment at which the game is at rest."""
    if has_rule_at(race, when):
        status = hooks_of(race).status
        status.is_between_turns = when != When.TURN_ENDS
        call_rules(race, new_moment(race, when, car))
        call_queued(race)
        tell(referee_of(race), RuleEvent.DONE, 0, 0, 0)
        status.is_between_turns = False


@kernel
def add_worth(race: Race, now: Now, car: int, worth: float) -> None:
    """What an opponent gains counts against the player, shared among all the opponents."""
    if worth != 0:
        now._worth += worth if car == race.me else -worth / (race.players - 1)


def option_filter(
    describe: Callable[[S, Now, int], None], has_worth: Callable[[S, int], bool]
) -> Callable[[S, int, int], int]:
    """A game's kernel that puts its listed options before the rules, and returns how many they struck out.

    `describe` fills in a moment from an option, with what its card and symbols are worth. `has_worth` is a quick
    test of whether any of the options has such a worth.
    """

    @subroutine
    def put_before_rules(state: S, count: int, rules: int) -> int:
        race, hooks, kept = state.seen, state.hooks, 0
        now = new_moment(race, When.OPTION, race.me)
        for index in range(count):
            now.number, now._may_cancel, now._is_cancelled, now._worth = kept + count - index, True, False, 0.0
            describe(state, now, race.options[index])
            if rules:
                _call_each(race, now, rules)
            race.options[kept], hooks.worths[kept] = race.options[index], now._worth
            race.has_worths |= now._worth != 0
            kept += not now._is_cancelled
        if kept == 0:
            hooks.status.rule, hooks.status.line = hooks.status.last_rule, hooks.status.last_line
            raise ValueError(
                "it struck out every option. Spare the last (now.number is 1), or keep a card from a car at When.TARGET"
            )
        return count - kept

    @variant_only
    def struck_out(state: S, decision: int, count: int) -> int:
        race, hooks = state.seen, state.hooks
        rules = hooks.rules_at[FIRST_DECISION + decision]
        race.has_worths, race.decision = False, decision
        is_needed = rules != 0 or (hooks.has_worths and has_worth(state, count))
        return put_before_rules(state, count, rules) if is_needed else 0

    return struck_out


def aiming(progress: Callable[[R, int], int]) -> Callable[[R, int, int, int], int]:
    """A game's kernel for the cars that a `Target` means, a bit for each. Level cars share a place."""

    @kernel
    def aimed_at(race: R, target: int, car: int, among: int) -> int:
        best, cars = -FAR, 0
        for other in range(race.players):
            lead = progress(race, other) - progress(race, car)
            rank = either(target == Target.LEADER, lead, -lead)
            counts = (among >> other & 1 != 0) & ((target != Target.NEXT_AHEAD) | (lead > 0))
            cars = either(counts & (rank > best), 0, cars) | (counts & (rank >= best)) << other
            best = either(counts, max(best, rank), best)
        return cars

    return aimed_at


@kernel
def racing_cars(race: Race) -> int:
    """A bit for each car that is not out of the race."""
    return ((1 << race.players) - 1) & ~race.out_cars
