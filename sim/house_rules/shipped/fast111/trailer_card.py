from typing import Any

from sim.house_rules.fast111 import Effect, Now, Race, Target, When, house_rule, say, use_as


@house_rule("fast111", on=When.CARD_DRAWN)
def trailer_card(race: Race, now: Now, params: Any) -> None:
    """Leader 2 becomes Trailer 2: the last car moves."""
    if race.effect == Effect.LEADER:
        say(race, "it counts as Trailer {number}", race.spaces)
        use_as(race, Effect.LEADER, race.spaces, Target.LAST)
