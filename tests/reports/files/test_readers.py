"""A report as it reaches a playtester: alone, on a phone in dark mode, and on paper."""

import io
import re
import shutil

import pytest
from pypdf import PdfReader

import reports
import sim
from reports.stories.telling import story_of
from tests.support.browsers import browser_named
from tests.support.slow import slow

NAME = "レース दौड़ 🏁 and a name that is a good deal longer than any sensible one"
UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each with its report, copied to a folder that holds nothing else of the run."""
    runs, post = tmp_path_factory.mktemp("runs"), tmp_path_factory.mktemp("post")
    rules, small = sim.load_rules("fast111", {"name": NAME}), {"games": 600, "seed": 1}
    exact = sim.load_rules("fast111", {"rules.exact_finish": True, "name": NAME})
    found = {
        "simulate": sim.simulate("formula-c", ["expert", "greedy"], out=runs / "simulate", **small),
        "compare": sim.compare(rules, [exact], styles=["greedy", "casual"], out=runs / "compare", **small),
    }
    return {
        name: (each, shutil.copy(reports.write_report(each), post / f"{name}.html")) for name, each in found.items()
    }


@pytest.fixture(scope="module", params=["chromium", slow("firefox")])
def browser(request):
    with browser_named(request.param, dark=True) as each:
        yield each


@pytest.fixture(params=["simulate", "compare"])
def result(request, results, browser):
    result, page = results[request.param]
    browser.open(page, 390)
    return result


def brightness(colour):
    return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) / 765


@pytest.mark.slow
def test_every_link_leads_to_something_in_the_file(browser, result):
    links = browser.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    games = {link for link in links if link.startswith("#watch")}
    assert len(games) >= 2 and {link[:13] for link in links if not link.startswith("#")} == {"data:text/csv"}
    for link in games:
        browser.evaluate(f"location.hash = '{link}'")
        assert browser.evaluate(f"document.querySelector('{link} iframe').offsetHeight") > 700


def test_on_a_phone_nothing_is_tiny_or_out_of_sight(browser, result):
    browser.evaluate(UNFOLD)
    sizes = browser.evaluate(
        "[...document.querySelectorAll('figure text')].map(text => parseFloat(getComputedStyle(text).fontSize)"
        " * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))"
    )
    assert len(sizes) > 100 and min(sizes) >= 9
    hidden = (
        "[document.documentElement, ...document.querySelectorAll('.scroll')].map(e => e.scrollWidth - e.clientWidth)"
    )
    assert max(browser.evaluate(hidden)) <= 1


def test_no_two_labels_of_a_chart_overprint(browser, result):
    browser.evaluate(UNFOLD)
    charts = browser.evaluate(
        "[...document.querySelectorAll('figure')].map(figure => [...figure.querySelectorAll('text')]"
        ".map(text => [text.textContent, text.getBoundingClientRect().toJSON()]))"
    )
    for labels in charts:
        for index, (text, one) in enumerate(labels):
            for other_text, other in labels[:index]:
                across = min(one["right"], other["right"]) - max(one["left"], other["left"])
                down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
                assert across < 2 or down < 5, (text, other_text)


def test_in_dark_mode_the_page_is_dark_and_a_charts_words_are_light(browser, result):
    paper, ink, title = browser.evaluate(
        "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.body).color,"
        " getComputedStyle([...document.querySelector('figure').querySelectorAll('text')].at(-1)).fill]"
    )
    assert brightness(paper) < 0.15 and min(brightness(ink), brightness(title)) > 0.6


def test_other_scripts_reach_the_browser_as_text(browser, results):
    browser.open(results["compare"][1], 1000)
    assert "レース दौड़ 🏁" in browser.evaluate("document.querySelector('figure').textContent")


@pytest.mark.slow
def test_on_a4_every_column_is_printed_under_its_heading_and_no_chart_is_cut(browser, result):
    def bare(text):
        return re.sub(r"[^a-z0-9]", "", str(text).lower().replace("ﬀ", "ff").replace("ﬁ", "fi").replace("ﬂ", "fl"))

    pages = [bare(page.extract_text()) for page in PdfReader(io.BytesIO(browser.pdf())).pages]
    sections = story_of(result).sections
    for table in (section.table for section in sections if section.table is not None):
        heading = bare("".join(table.columns))
        for row in (table.iloc[0], table.iloc[-1]):
            assert any(bare("".join(map(str, row))) in page and heading in page for page in pages), row
    for name, figure in reports.figures(result).items():
        figure.draw_without_rendering()
        foot = figure.legends[0].texts[0].get_text() if figure.legends else figure.axes[-1].get_xlabel()
        assert any(bare(figure.get_suptitle())[:14] in page and bare(foot) in page for page in pages), name


@pytest.mark.slow
def test_on_a_phone_the_replays_slider_is_wide_and_its_board_stays_put(browser, results):
    browser.open(results["simulate"][0].folder / "replays" / "typical.html", 390)
    tops = browser.evaluate(
        "steps.map((_, index) => (show(index), byId('board').getBoundingClientRect().top + scrollY))"
    )
    assert len(tops) > 100 and len(set(tops)) == 1 and browser.evaluate("byId('slider').offsetWidth") > 300
