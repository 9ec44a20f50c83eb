"""How often each study's verdict claims a difference where there is none: python -m benchmarks.false_alarms [SEEDS]"""

import logging
import re
import sys

import sim
import strategies
from reports.stories.telling import story_of
from sim.rules.loading import rules_from_dict
from strategies import Parameter, strategy

# The sentences that claim no difference. Any other, one that is added later too, counts as a claim.
NO_CLAIM = re.compile(
    "No clear winner|The [a-z ]+ are fair|Whether the .* is unresolved|To settle|A finished game|Too few games"
    "|No style clearly shows|Nothing was found that|No card clearly|There was no clear finding|The ranking rests on"
    "|These games cannot tell the|No balance measure clearly moves|Any change .* is too small|Unresolved|Tuned, "
    "|That cannot be told from|The search ended at the edge|.* makes no difference|.* changes nothing that matters"
    "|.* never made a difference|.* is unresolved, for want of games|The nearest rules found|These games give no reason"
    "|On fresh seeds.* no clear change|No other measure clearly changes|For .*, the best value is at the edge"
    "|.* played the very same games|The game cannot be played without"
    "|No card stands apart|Among .* the deck runs from"
    "|The leader .*runs away"  # It is true of the lottery below, which is over in one move.
)


def claims(result: sim.Result) -> list[str]:
    return [sentence for sentence in story_of(result).verdict if not NO_CLAIM.match(sentence)]


@strategy("fast111", picks=True, salt=Parameter(0.5, 0, 1))
def salted(race, params):
    """Takes each option with equal chance whatever the salt, which changes the games and not the odds."""
    return int(((params.chance + params.salt) % 1.0) * race.option_count)


def copies(count: int) -> list[sim.Strategy]:
    return [salted.using(salt=number / count) for number in range(count)]


def only(cards: dict, **settings: object) -> sim.Rules:
    none = {name: {"count": 0} for name in sim.load_rules("fast111").cards}
    return sim.load_rules("fast111", {"cards": none | cards, **settings}, warn=False)


ONE = {"count": 200, "effect": "ahead", "spaces": 1}
# The first card takes a car over the line, and a random player picks which: no seat, start or card matters.
LOTTERY = only({"a": ONE, "b": ONE, "c": ONE}, **{"track.map": "SSSS"})
STANDARD = sim.load_rules("fast111")
REORDERED = rules_from_dict({**STANDARD.as_dict(), "cards": dict(reversed(STANDARD.as_dict()["cards"].items()))}, "")
YARDSTICKS = {"greedy": salted, "expert": salted.using(salt=0.25)}
TWO = sim.load_rules("fast111", {"rules.players": 2})

STUDIES = {
    "simulate": lambda **options: sim.simulate(LOTTERY, copies(3), games=1200, **options),
    "simulate, four styles": lambda **options: sim.simulate(LOTTERY, styles=copies(4), games=300, **options),
    "tournament": lambda **options: sim.tournament(TWO, copies(3), games=1200, **options),
    "sweep": lambda **options: sim.sweep(STANDARD, copies(2), ["strategy.salt=0.1:0.4:0.1"], games=400, **options),
    "tune": lambda **options: sim.tune(
        STANDARD, salted, copies(1), games=400, generations=1, trial_games=20, **options
    ),
    "compare": lambda **options: sim.compare(STANDARD, [REORDERED], [salted], games=400, **YARDSTICKS, **options),
    "compare, two styles": lambda **options: sim.compare(
        STANDARD, [REORDERED], styles=copies(2), games=200, **YARDSTICKS, **options
    ),
    "cards": lambda **options: sim.cards(LOTTERY, [salted], games=400, **YARDSTICKS, **options),
    "balance": lambda **options: sim.balance(
        LOTTERY, [salted], ["cards.a.count=1:3:1"], ["seat_advantage=0"], games=400, **YARDSTICKS, **options
    ),
    "cards, stopping early": lambda **options: sim.cards(LOTTERY, [salted], **YARDSTICKS, **options),
    "balance, stopping early": lambda **options: sim.balance(
        LOTTERY, [salted], ["cards.a.count=1:3:1"], ["seat_advantage=0"], **YARDSTICKS, **options
    ),
}


def false_alarms(study: str, seeds: int) -> int:
    return sum(bool(claims(STUDIES[study](seed=seed, threads=1))) for seed in range(seeds))


def sampled_false_alarms(seeds: int) -> int:
    """Four copies of greedy among eight random players: how often are two copies told apart?"""
    greedy = strategies.find("fast111", "greedy")
    entrants, count = [*(greedy.named(f"copy {number}") for number in range(4)), *copies(8)], 0
    for seed in range(seeds):
        ranking = sim.tournament(STANDARD, entrants, games=60_000, seed=seed).tables["ranking"]
        count += any(len(level) < 3 for level in ranking["not_separated_from"][:4])
    return count


def main(seeds: int) -> None:
    logging.getLogger("insidelane").setLevel(logging.ERROR)
    for study in STUDIES:
        print(f"| {study} | {false_alarms(study, seeds)} in {seeds:,} |", flush=True)
    print(f"| a sampled tournament | {sampled_false_alarms(seeds // 25)} in {seeds // 25} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
