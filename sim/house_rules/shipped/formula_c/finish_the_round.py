from typing import Any

from sim.house_rules.formula_c import NOBODY, Now, Race, When, cancel, declare_winner, house_rule, is_out, say


@house_rule("formula-c", on=[When.FINISH, When.ROUND_ENDS])
def finish_the_round(race: Race, now: Now, params: Any) -> None:
    """The round in which a cart finishes is played out, and the cart furthest round the next lap wins. Of two that
    are level, the later seat wins.
    """
    if now.when == When.FINISH:
        say(race, "{car} finishes, and drives on", now.car)
        cancel(race)
        return
    best = NOBODY
    for car in range(race.players):
        has_finished = race.carts[car].laps >= race.rules.laps and not is_out(race, car)
        if has_finished and (best == NOBODY or race.steps_left[car] <= race.steps_left[best]):
            best = car
    if best != NOBODY:
        say(race, "{car} is furthest past the line", best)
        declare_winner(race, best)
