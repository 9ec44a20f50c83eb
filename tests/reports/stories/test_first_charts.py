"""The chart beside the answer, and the words around it."""

import sim
from reports.answers.answering import answer_of
from reports.stories.notes.glossary import texts_of
from reports.stories.telling import story_of


def first_chart(result):
    story = story_of(result)
    name = answer_of(result, story).chart
    return next(chart for section in story.sections for chart in section.charts if chart.name == name)


def test_a_strategy_among_styles_opens_with_its_own_win_rates():
    result = sim.simulate("fast111", "blocker", styles=["greedy", "random"], games=200, seed=1)
    assert first_chart(result).title == "Win rate of blocker against each style"


def test_a_sweep_says_what_its_key_means_and_opens_with_what_moves():
    result = sim.sweep("fast111", "greedy", ["rules.head_start.4=0,20"], games=400, seed=1)
    assert "steps ahead before the first turn, for seat 4." in story_of(result).sections[0].text
    assert first_chart(result).title == "What moves most"


def test_a_win_rate_that_is_true_by_construction_has_no_range():
    """With no weight, blocker plays as greedy does, and sits in each seat of every deal."""
    result = sim.sweep("fast111", ["blocker", "greedy"], ["strategy.weight=0,3"], games=4000, seed=1)
    level, other = story_of(result).sections[0].table[["Win rate", "95% range"]].to_numpy().tolist()
    assert level == ["25.0%", "level in every deal"] and " to " in other[1]


def test_formula_c_minus_has_carts():
    sections = story_of(sim.simulate("formula-c", "greedy", games=40, seed=1)).sections
    words = " ".join(text for section in sections for text in texts_of(section)).split()
    assert "cart" in words and not {"car", "cars"} & set(words)
