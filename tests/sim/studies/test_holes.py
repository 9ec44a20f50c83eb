"""An edge among experts is called a hole only once its cause has been tested. test_training.py has true holes."""

from types import SimpleNamespace as Namespace

import pandas as pd
import pytest

import sim
from sim.matches.match import Match
from sim.stats.estimates import Estimate
from sim.studies.diagnosing import holes
from sim.studies.running.study import Study
from strategies.lookup import find_all

RULES = sim.load_rules("formula-c")


def deeds(*rows):
    return pd.DataFrame(rows, columns=["deed", "a_game", "others_a_game"])


def judged(rate, done, games=400):
    own = Match(RULES, find_all(RULES, ["champion", "expert"]), 1)
    with Study("train", {"seed": 1, "threads": 1}) as study:
        study.open(own.setup)
        return holes.judge_edge(study, own, Estimate(*rate), 0.25, done, 32, games, 0.05)


def test_chained_attacks_are_no_hole_as_champion_wins_without_them(caplog):
    own = sim.load_rules(RULES, ["rules.max_attack_turns=1"])
    assert [each[0] for each in holes.suspects(own, deeds(("attacks", 17, 7)))] == ["attacks"]
    edge = judged((0.6, 0.55, 0.65), deeds(("attacks", 17, 7)), 1200)
    assert edge.verdict == holes.WEAK_EXPERT and not edge.causes["retrained"].any()
    assert list(edge.causes["suspect"]) == ["chained attacks", "attacks"]
    assert "expert is weak here" in holes.in_words(edge) and "other rules" not in caplog.text


@pytest.mark.parametrize(("rate", "verdict"), [((0.3, 0.28, 0.32), "small"), ((0.41, 0.38, 0.44), "unresolved")])
def test_an_edge_that_is_not_clearly_large_is_not_looked_into(rate, verdict):
    edge = judged(rate, deeds(("attacks", 17, 7)))
    assert edge.verdict == verdict and edge.causes.empty and holes.in_words(edge) == ""


def test_only_what_it_does_more_is_suspected():
    done = deeds(("plays nitro", 2, 1), ("plays stall", 1, 2), ("discards shove", 2, 1), ("hits a wall", 9, 3))
    assert [change for _, change, _ in holes.suspects(RULES, done)] == ["cards.nitro.count=0"]


def test_half_an_edge_goes_by_the_odds():
    assert holes.half_the_edge(0.25, 0.25) == pytest.approx(0.25)
    assert holes.half_the_edge(0.9, 0.5) == pytest.approx(0.75)
    assert holes.half_the_edge(1.0, 0.25) < 1


@pytest.mark.parametrize(
    ("without", "outcome", "verdict"),
    [(0.05, "hole", "hole"), (0.3, "answered", "weak expert"), (0.2, "unresolved", "unresolved")],
)
def test_a_cause_is_a_hole_only_if_it_pays_among_learned_players_too(without, outcome, verdict, monkeypatch):
    """The rates are those of the player and of a new one under the closed rules, and of that one among the first."""
    rates = iter((0.25, 0.25, without))

    def play(study, matches, *_):
        rate = next(rates)
        estimate = Estimate(rate, rate - 0.02, rate + 0.02)
        return [Namespace(totals=Namespace(first_rate=Namespace(estimate=lambda alpha: estimate)))]

    monkeypatch.setattr(Study, "play", play)
    monkeypatch.setattr(holes, "train_in", lambda *_: find_all(RULES, "champion")[0])
    edge = judged((0.7, 0.68, 0.72), deeds(("plays nitro", 2, 1)))
    assert (edge.verdict, list(edge.causes["outcome"])) == (verdict, [outcome])
    assert ("There is a hole" in holes.in_words(edge)) == (verdict == "hole")
