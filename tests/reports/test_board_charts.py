"""Figures drawn on a board."""

import pytest

import sim
from reports.charts.board import draw_board
from reports.games.registry import board_of


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_a_dots_area_is_its_count_on_the_scale_of_the_key(game):
    rules = sim.load_rules(game)
    spots = dict(list(board_of(rules).spots.items())[10:13])
    figure = draw_board("Dots", rules, dict(zip(map(str, spots), (40, 10, 0.1), strict=True)), route=False)
    figure.draw_without_rendering()
    (dots,) = (patch for patch in figure.axes[0].patches if patch.get_alpha())
    to_pixels = dots.get_transform()
    large, small = dots.get_path().to_polygons(to_pixels)  # The third is too small to see.
    for dot, spot in zip((large, small), spots.values(), strict=False):
        assert (dot.min(axis=0) + dot.max(axis=0)) / 2 == pytest.approx(to_pixels.transform(spot), abs=0.1)
    wide, narrow = ((dot[:, 0].max() - dot[:, 0].min()) * 72 / figure.dpi for dot in (large, small))
    key = figure.legends[0]
    assert wide == pytest.approx(2 * narrow, rel=0.01) and key.get_texts()[0].get_text() == "40"
    assert wide == pytest.approx(key.legend_handles[0].get_markersize(), rel=0.03)
