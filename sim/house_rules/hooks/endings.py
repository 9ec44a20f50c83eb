"""Refuse a game that house rules end with two winners, or with no car.

Stored games are not checked, so that they replay as they were played. The checks therefore change nothing in a game.
"""

from sim.engine.referee import NOBODY, referee_of
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import Now, Race, When
from sim.jit.bits import call_watcher, lowest_bit
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, copy, copy_bytes

DIFFERENT_WINNERS, EVERY_CAR_OUT = "it named another winner than an earlier rule", "it took every car out of the race"


@kernel
def _dry_run(race: Race, now: Now, rule: int) -> bool:
    """Whether a rule would have named a winner, had an earlier one not ended the game.

    It runs until it would change the game or ask a question, and what it did to the hooks is then undone.
    """
    hooks, referee = hooks_of(race), referee_of(race)
    status, count_bytes = hooks.status, 2 * len(hooks.counts)
    winner, watcher, its_now = race.winner, referee.watcher, hooks.moments[status.depth + 1]
    copy(hooks.saved_status[0], status)
    copy_bytes(address_of(hooks.saved_counts), address_of(hooks.counts), count_bytes)
    copy(its_now, now)
    status.rule, status.depth = rule + 1, status.depth + 2
    race.winner, referee.watcher, hooks.is_dry_run = NOBODY, 0, True
    # Unlike call_strategy, this call does not pass on the error with which the rule is stopped.
    failure, params = address_of(hooks.dry_run_error), address_of(hooks.params[rule])
    call_watcher(hooks.code[rule], failure, address_of(race), address_of(its_now), params)
    names_one = status.named_winner >> rule & 1 != 0
    race.winner, referee.watcher, hooks.is_dry_run = winner, watcher, False
    hooks.fault.is_out_of_range = False
    copy(status, hooks.saved_status[0])
    copy_bytes(address_of(hooks.counts), address_of(hooks.saved_counts), count_bytes)
    return names_one


@subroutine
def check_winners(race: Race, now: Now, rules: int) -> None:
    """After a moment at which a rule has named a winner."""
    hooks = hooks_of(race)
    status, fault, naming = hooks.status, hooks.fault, hooks.status.named_winner
    if status.naming_depth != status.depth + 1:  # This moment came up within that one.
        return
    status.named_winner, first = 0, lowest_bit(naming)
    if not hooks.checks_endings:
        return
    is_cut_short = now.when != When.GAME_ENDS and not (now._is_cancelled or now._is_decided)
    has_moved_on = now._moves != NOBODY and now._moves != status.moves[now.car]
    if is_cut_short and not has_moved_on and status.depth + 2 < len(hooks.moments):
        for rule in range(first + 1, hooks.rule_count):
            if (rules & hooks.may_name_winner) >> rule & 1 and _dry_run(race, now, rule):
                naming |= 1 << rule
    for rule in range(hooks.rule_count):
        if naming >> rule & 1 and not race.teams[fault.winners[first]] >> fault.winners[rule] & 1:
            status.rule, fault.naming_rules = rule + 1, naming
            raise ValueError(DIFFERENT_WINNERS)


@kernel
def check_cars_left(race: Race) -> None:
    """As the game closes, since a rule may yet name a winner among cars that are out."""
    hooks = hooks_of(race)
    if race.winner == NOBODY and race.out_cars == (1 << race.players) - 1 and hooks.checks_endings:
        hooks.status.rule, hooks.status.line = hooks.fault.take_out_rule, hooks.fault.take_out_line
        raise ValueError(EVERY_CAR_OUT)
