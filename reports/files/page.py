"""The HTML page, with its charts inside it and beside it."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reports.charts.style import png
from reports.stories.shared import assumptions, subtitle
from reports.stories.telling import story_of
from sim.common.files import write_file
from sim.runs.result import Result
from sim.version import __version__

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(version=__version__, **values)


def write_page(result: Result, folder: Path, links: Mapping[str, str]) -> Path:
    story, pictures = story_of(result), {}
    for chart in (chart for section in story.sections for chart in section.charts):
        content = png(chart.draw())
        write_file(folder / "charts" / f"{chart.name}.png", content)
        pictures[chart.name] = base64.b64encode(content).decode()
    values = {"subtitle": subtitle(result), "assumptions": assumptions(result), "links": links}
    write_file(folder / "report.html", render("report.html", story=story, pictures=pictures, **values))
    return folder / "report.html"
