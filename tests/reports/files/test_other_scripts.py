"""Names in any script, whichever fonts this machine has."""

import warnings

import pandas as pd
import pytest

from reports.charts.chart import chart
from reports.charts.style import png_and_svg, styled, wrapped

NAMES = [
    "とても長い名前の慎重なプレイヤーの戦略です",
    "सावधान खिलाड़ी की रणनीति",
    "اللاعب الحذر",
    "Осторожный",
    "🐢🚀 <b>",
]


@pytest.mark.parametrize(
    ("text", "width", "most_lines", "lines"),
    [
        ("go 日本語のゲーム", 8, 3, ["go", "日本語の", "ゲーム"]),
        ("日本語のゲーム", 8, 1, ["日本語…"]),
        ("खिलाड़ी", 6, 3, ["खिला", "ड़ी"]),
        ("a_very_long_name", 8, 1, ["a_very_…"]),
    ],
)
def test_a_label_breaks_by_its_width_and_keeps_its_beginning(text, width, most_lines, lines):
    assert wrapped(text, width, most_lines).split("\n") == lines


def test_they_leave_room_for_the_figures_and_reach_the_page_as_text():
    table = pd.DataFrame(1.0, NAMES, NAMES).rename_axis(index="one", columns="among")
    figure = chart("grid", " ".join(NAMES), "grids.heat_maps", tables={"": table}, noise=[0.1]).draw()
    with warnings.catch_warnings(action="error"):
        figure.draw_without_rendering()
        _, drawing = png_and_svg(figure, "grid")
    assert all(word in drawing for word in ("とても", "सावधान", "اللاعب الحذر", "Осторожный", "🐢🚀 &lt;b&gt;"))
    with styled():
        drawn, frame = figure.get_tightbbox(), figure.bbox_inches.padded(0.02)
    assert frame.contains(drawn.x0, drawn.y0) and frame.contains(drawn.x1, drawn.y1)
    assert figure.axes[0].get_position().width > 0.5
