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
from tests.support.manual import COMMANDS, PAGES, ROOT, blocks, hold_to, text_of, with_fresh_tables


def reference(*pages):
    return "".join(text_of(f"docs/reference/{page}.md") for page in pages)


def anchors_of(path):
    prose = re.sub(r"(?s)```.*?```", "", path.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


def links_of(page):
    """Each as the file that it leads to, and the heading there, if it names one."""
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page))
    return [(((ROOT / page).parent / file).resolve() if file else ROOT / page, anchor) for file, anchor in links]


@pytest.mark.parametrize("page", [page for page in PAGES if "<!-- generated" in text_of(page)])
def test_the_generated_tables_are_those_of_the_code(page):
    hold_to(page, with_fresh_tables(text_of(page)))


def test_every_command_and_option_is_in_the_manual():
    flags = {flag for command in COMMANDS.values() for each in command.params for flag in each.opts if flag[0] == "-"}
    manual = reference("commands", "replays")
    assert [name for name in [*COMMANDS, *flags] if not re.search(rf"`{name}[` ]", manual)] == []


@pytest.mark.slow
def test_the_python_example_runs(capsys, unrendered_charts):
    for block in (*blocks("docs/how-to/python.md", "python"), *blocks("docs/reference/python.md", "python")):
        exec(block, {})
    assert "attacker:rate=0.5 wins most" in capsys.readouterr().out and Path("my-report/report.html").exists()


def test_the_example_strategy_and_rules_play():
    Path("my.py").write_text(blocks("docs/reference/own-strategy.md", "python")[0])
    Path("my.toml").write_text(blocks("docs/reference/rules-files.md", "toml")[0])
    run = sim.simulate("my.toml", find_all("fast111", ["my.py", "random"]), games=100, seed=1)
    assert run.tables["strategies"]["win_rate"][0] > 0.4


def test_the_example_in_plain_python_plays():
    Path("my.py").write_text(blocks("docs/reference/own-strategy.md", "python")[1])
    assert sim.simulate("fast111", ["my.py", "random"], games=200, seed=1).tables["strategies"]["win_rate"][0] > 0.3


def test_the_example_position_is_the_starter():
    starter = game_named("fast111").position_format.starter
    assert tomllib.loads(blocks("docs/how-to/advice.md", "toml")[0]) == tomllib.loads(starter)


def test_every_event_is_in_the_manual():
    assert [name for name in EVENTS if f"`{name}`" not in reference("python")] == []


def test_the_example_box_loads():
    assert sim.load_rules(ROOT / "examples" / "own-box" / "my-box.toml").cards["Dérapage"].count == 4


@pytest.mark.parametrize("game", GAME_KEYS)
def test_every_key_and_strategy_is_in_the_manual(game):
    rules, manual = sim.load_rules(game), reference(game, "strategies")
    names = [*rules.house.model_dump(), *next(iter(rules.cards.values())).model_dump(), *strategies.built_in(game)]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    links = links_of(page)
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links if anchor and anchor not in anchors_of(file)] == []


def test_every_page_is_in_a_list_of_contents_and_every_picture_on_a_page():
    listed = {file for page in ("README.md", "docs/reference/README.md") for file, _ in links_of(page)}
    assert [page for page in PAGES[1:] if ROOT / page not in listed] == []
    shown = {file for page in PAGES for file, _ in links_of(page)}
    assert [picture.name for picture in (ROOT / "docs" / "images").iterdir() if picture not in shown] == []


def test_the_pages_that_the_code_names_exist():
    files = [file for package in ("sim", "strategies", "reports") for file in (ROOT / package).rglob("*.py")]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named and named - set(PAGES) == set()


def test_the_example_house_rule_plays():
    Path("turbo.py").write_text(blocks("docs/how-to/write-a-house-rule.md", "python")[0])
    Path("turbo.toml").write_text(blocks("docs/how-to/write-a-house-rule.md", "toml")[0])
    answers = sim.events(sim.simulate("turbo.toml", "greedy", games=100, seed=1), only="answered").query("answer == 1")
    assert answers.groupby(["game", "seat"]).size().max() == 2 and answers["steps_left"].max() == 9


@pytest.mark.parametrize("module", [fast111, formula_c])
def test_every_moment_and_verb_is_in_the_manual(module):
    manual = reference("house-rules")
    verbs = [name for name in module.__all__ if name.islower()]
    assert [name for name in [*verbs, *module.When.__members__] if not re.search(rf"[`@]{name}[`(]", manual)] == []
