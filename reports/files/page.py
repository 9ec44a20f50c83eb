"""The report: one page that holds its charts, its replays and its figures."""

import base64
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from rich.cells import cell_len

from reports.answers.answer import Answer
from reports.charts.style import png_and_svg
from reports.files.playtest_sheets import sheets_of
from reports.games import palette
from reports.stories.notes.assumptions import (
    assumptions,
    rules_tried,
    settings_of_strategies,
    strategies_met,
    subtitle,
)
from reports.stories.notes.glossary import terms_in, texts_of
from reports.stories.story import Section, Story
from sim.common.files import write_file
from sim.common.sharing import shared_word, with_words
from sim.results.result import Result
from sim.version import __version__

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
_PHONE_LETTERS, _HALF_PAGE_LETTERS, _SENTENCE_LETTERS = 33, 48, 30


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`((?:insidelane|replay|champion|-)[^`]*)`", r"<code>\1</code>", str(escape(text))))


def _in_single_quotes(page: str) -> Markup:
    """The usual escaping would double the size of a page that is mostly JSON."""
    return Markup("'" + page.replace("&", "&amp;").replace("'", "&#39;").replace("<", "&lt;") + "'")


def _least_width(table: pd.DataFrame) -> int:
    """In letters, with a word to a line."""
    columns = ([heading, *cells] for heading, cells in table.items())
    return sum(max(cell_len(word) for cell in cells for word in f"{cell} .".split()) + 2 for cells in columns)


def _is_prose(table: pd.DataFrame) -> bool:
    """Whether it has sentences beside the names of its rows, where most have figures."""
    return any(len(str(cell)) > _SENTENCE_LETTERS for cell in table.to_numpy()[:, 1:].ravel())


_TEMPLATES.filters |= {"with_code": _with_code, "in_single_quotes": _in_single_quotes}
_TEMPLATES.tests |= {
    "prose": _is_prose,
    "wide": lambda table: _least_width(table) > _PHONE_LETTERS,
    "broad": lambda table: _least_width(table) > _HALF_PAGE_LETTERS or _is_prose(table),
}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(version=__version__, palette=palette, **values)


def _terms(result: Result, story: Story, answer: Answer) -> list[dict[str, str]]:
    """For the answer, the folded findings, and each section. What is folded may never be read."""
    strategies, pace = strategies_met(result), result.pace
    parts = [([*answer.sentences(), *(answer.next_step or ())[:1]], True), (story.verdict, False)]
    parts += [(texts_of(each), each.leads) for each in story.sections]
    by_part, known = [], set[str]()
    for texts, is_shown in parts:
        terms = terms_in(texts, strategies, pace)
        by_part.append({term: meaning for term, meaning in terms.items() if term not in known})
        known |= set(terms) if is_shown else set()
    return by_part


def _has_content(section: Section, answer: Answer, replays: Mapping[str, str]) -> bool:
    """Its only chart may have gone to the top of the page."""
    has_charts = any(chart.name != answer.chart for chart in section.charts)
    return bool(
        section.text or section.table is not None or has_charts or any(w.name in replays for w in section.watch)
    )


def _folds(story: Story, terms: list[dict[str, str]]) -> list[list[tuple[Section, dict[str, str]]]]:
    """The sections with their terms. Those that fold away together are in one list."""
    pairs = zip(story.sections, terms, strict=True)
    return [list(group) for _, group in groupby(pairs, lambda pair: pair[0].fold or id(pair[0]))]


def write_page(
    result: Result, story: Story, answer: Answer, folder: Path, replays: Mapping[str, str], summary: bytes
) -> Path:
    """`replays` are pages, by the names of the story's games to watch."""
    drawings = {}
    for chart in (chart for section in story.sections for chart in section.charts):
        picture, drawing = png_and_svg(chart.draw(), chart.name)
        write_file(folder / "charts" / f"{chart.name}.png", picture)
        drawings[chart.name] = Markup(drawing)
    sheets = sheets_of(result.for_sharing(), story)
    for sheet in sheets:
        write_file(folder / f"{sheet.name}.html", render("sheet.html", sheet=sheet))
    first_chart = next((c for each in story.sections for c in each.charts if c.name == answer.chart), None)
    story = replace(story, sections=[each for each in story.sections if _has_content(each, answer, replays)])
    in_verdict, in_more, *in_sections = _terms(result, story, answer)
    page = render(
        "report.html",
        story=story,
        subtitle=subtitle(result),
        tried=rules_tried(result),
        terms=in_verdict,
        more_terms=in_more,
        folds=_folds(story, in_sections),
        answer=answer,
        first_chart=first_chart,
        command=with_words(result.command, shared_word),
        drawings=drawings,
        replays=replays,
        sheets=sheets,
        assumptions=assumptions(result),
        settings=settings_of_strategies(result),
        summary=base64.b64encode(summary).decode(),
    )
    write_file(folder / "report.html", page)
    return folder / "report.html"
