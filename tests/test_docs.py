import re
import tomllib
from pathlib import Path

import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS, game_named
from sim.house_rules import fast111, formula_c
from sim.studies.events import EVENTS
from strategies.lookup import find_all

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_python_example_runs(capsys):
    for block in blocks("python.md", "python"):
        exec(block, {})
    assert "attacker:rate=0.5 wins most" in capsys.readouterr().out and Path("my-report/report.html").exists()


def test_the_example_strategy_and_rules_play():
    Path("my.py").write_text(blocks("strategies.md", "python")[0])
    Path("my.toml").write_text(blocks("rules-files.md", "toml")[0])
    run = sim.simulate("my.toml", find_all("fast111", ["my.py", "random"]), games=100, seed=1)
    assert run.tables["strategies"]["win_rate"][0] > 0.4


def test_the_example_in_plain_python_plays():
    Path("my.py").write_text(blocks("strategies.md", "python")[1])
    assert sim.simulate("fast111", ["my.py", "random"], games=200, seed=1).tables["strategies"]["win_rate"][0] > 0.3


def test_the_example_position_is_the_starter():
    starter = game_named("fast111").position_format.starter
    assert tomllib.loads(blocks("positions.md", "toml")[0]) == tomllib.loads(starter)


def test_every_event_is_in_the_manual():
    assert [name for name in EVENTS if f"`{name}`" not in (ROOT / "docs" / "python.md").read_text("utf-8")] == []


def test_the_example_box_loads():
    assert sim.load_rules(ROOT / "examples" / "own-box" / "my-box.toml").cards["Dérapage"].count == 4


@pytest.mark.parametrize("game", GAME_KEYS)
def test_every_key_and_strategy_is_in_the_manual(game):
    rules, manual = (
        sim.load_rules(game),
        "".join((ROOT / "docs" / f"{p}.md").read_text("utf-8") for p in (game, "strategies")),
    )
    names = [*rules.house.model_dump(), *next(iter(rules.cards.values())).model_dump(), *strategies.built_in(game)]
    assert [name for name in names if f"`{name}`" not in manual and name != "count"] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_house_rule_plays():
    Path("turbo.py").write_text(blocks("house-rules.md", "python")[0])
    Path("turbo.toml").write_text(blocks("house-rules.md", "toml")[0])
    answers = sim.events(sim.simulate("turbo.toml", "greedy", games=100, seed=1), only="answered").query("answer == 1")
    assert answers.groupby(["game", "seat"]).size().max() == 2 and answers["steps_left"].max() == 9


@pytest.mark.parametrize("module", [fast111, formula_c])
def test_every_moment_and_verb_is_in_the_manual(module):
    manual = (ROOT / "docs" / "house-rules.md").read_text("utf-8")
    verbs = [name for name in module.__all__ if name.islower()]
    assert [name for name in [*verbs, *module.When.__members__] if not re.search(rf"[`@]{name}[`(]", manual)] == []
