"""The keys and the limits that the rules files of both racing games have."""

from sim.common.limits import MAX_STARTS
from sim.engine.schema import Rules, RulesProblem
from sim.games.racing.teams import check_teams, teams_in
from sim.house_rules.hooks.state import Target
from sim.house_rules.source.needs import PLACING, SHARING, uses, verbs_in

TARGETS = [target.name.lower().replace("_", "-") for target in Target]
START_BY_SEAT = "A fixed start, by seat: { 4 = 1 } gives seat 4 the map's first S. Other seats get theirs by lot."


class RaceRules(Rules):
    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        return teams_in(self.house.teams)

    @property
    def needs_results(self) -> bool:
        return super().needs_results or uses(self, PLACING | SHARING)


def _unmet_needs(rules: Rules) -> list[str]:
    warnings = []
    for name, rule in rules.in_force.items():
        verbs = verbs_in(rule.source)
        if "partner_of" in verbs and not rules.teams:
            warnings.append(f'The house rule {name} needs partners. Seat them as in rules.teams = "1+3,2+4".')
        awaits_a_stop = {"PIT_STOP", "FINISH"} <= set(rule.declared.moments) and "cancel" in verbs
        if awaits_a_stop and not verbs & {"must_visit", "pit_stop"}:
            warnings.append(
                f"If the house rule {name} makes a cart wait for a pit stop, the race will run long: only a cart with "
                'THE PITS may stop. Send the others there with must_visit(race, car, "pits", lap), as '
                "compulsory-pit-stop does."
            )
    return warnings


def check_track(rules: Rules) -> list[str]:
    """Return warnings."""
    check_teams(rules)
    if rules.starts > MAX_STARTS:
        raise RulesProblem(("track", "map"), f"has {rules.starts} starts; the limit is {MAX_STARTS}.")
    if rules.players > rules.starts:
        message = f"is {rules.players}, but the map has only {rules.starts} starts (S)."
        raise RulesProblem(("rules", "players"), message, versus=("track", "map"))
    given = rules.house.start
    for seat, start in given.items():
        if start > rules.starts:
            message = f"is {start}, but the map has only {rules.starts} starts (S)."
            raise RulesProblem(("rules", "start", seat), message, versus=("track", "map"))
        if (first := next(other for other in given if given[other] == start)) != seat:
            raise RulesProblem(("rules", "start", seat), f"is {start}, which seat {first} has too.")
    unplaced = [
        f"The house rule {name} needs {symbol} ({meaning}) on the map, which has none."
        for name, rule in rules.in_force.items()
        for symbol, meaning in rule.declared.symbols.items()
        if symbol not in rules.track.map and "set_count" not in rule.declared.calls
    ]
    return (
        unplaced
        + _unmet_needs(rules)
        + [
            f"rules.{key}.{seat} has no effect: there are only {rules.players} players."
            for key in ("head_start", "extra_cards", "start")
            for seat in getattr(rules.house, key)
            if int(seat) > rules.players
        ]
    )


def idle_head_starts(rules: Rules, most: int, limit: str) -> list[str]:
    """Warnings of head starts beyond the `most` that any start has room for."""
    return [
        f"rules.head_start.{seat} has no further effect beyond {most}: it is cut short by {limit}."
        for seat, steps in rules.house.head_start.items()
        if steps > most and int(seat) <= rules.players
    ]
