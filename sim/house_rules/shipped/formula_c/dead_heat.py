from typing import Any

from sim.house_rules.formula_c import Now, Race, When, cancel, house_rule, is_out, say, share_win


@house_rule("formula-c", on=[When.FINISH, When.ROUND_ENDS])
def dead_heat(race: Race, now: Now, params: Any) -> None:
    """The round in which a cart finishes is played out, and all the carts that finish in it share the win."""
    if now.when == When.FINISH:
        say(race, "{car} finishes", now.car)
        cancel(race)
        return
    for car in range(race.players):
        if race.carts[car].laps >= race.rules.laps and not is_out(race, car):
            say(race, "{car} has finished in this round", car)
            share_win(race, car)
