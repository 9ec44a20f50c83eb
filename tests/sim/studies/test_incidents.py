"""What the pictures of a report count, against a count of the same games' events by hand."""

from collections import Counter

import pytest

import sim

HARMFUL = {
    "fast111": {"back-1", "back-2", "skid-2", "no-gas", "flat"},
    "formula-c": {"stall", "sabotage", "oil-slick", "slow-puncture", "fouled-plugs", "black-flag"},
}


@pytest.mark.parametrize("game", HARMFUL)
def test_hits_and_mishaps(game):
    run = sim.simulate(game, ["attacker", "greedy"], games=200, seed=1)
    events, early, pairs = sim.events(run), Counter(), Counter()
    for _, rows in events.groupby("game"):
        extra = set(rows.loc[rows["event"] == "extra_turn", "turn"])
        second_round = [turn for turn in range(1, 99) if turn not in extra][4]
        for row in rows[(rows["event"] == "played") & rows["card"].isin(HARMFUL[game])].itertuples():
            if row.target != row.seat:
                pairs[row.seat, row.target] += 1
                early[row.target] += row.turn < second_round
    assert list(run.tables["early_hits"]["value"] * 200) == pytest.approx([early[seat] for seat in range(1, 5)])
    for seat, targets in enumerate(run.drawing["targets"], 1):
        assert targets == pytest.approx([pairs[seat, target] / 200 for target in range(1, 5)])
    blocks, drawn = events[events["event"] == "blocked"], run.drawing["places"]["blocks"]
    by_place = blocks.groupby(["from_row", "from_lane"] if game == "fast111" else ["from_line", "from_column"]).size()
    assert sorted(drawn["counts"].values()) == sorted(by_place)
    assert len(blocks.query("game == @game and turn == @turn", local_dict=drawn["example"]))
