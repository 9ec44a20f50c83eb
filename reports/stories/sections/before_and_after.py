"""The one chart of a change: its largest effects, before and after, for each style."""

from reports.charts.chart import chart
from reports.stories.sections.effects import Shift, effects_in
from reports.stories.sections.measure_words import noun_of
from reports.stories.sections.shared import name_of, skilled_first
from reports.stories.story import Section, watch
from reports.words import upper_first
from sim.results.kinds import Balance, BeforeAndAfter
from sim.stats.judging import CHANGED

_MOST_PANELS = 3


def before_and_after_section(result: BeforeAndAfter, subject: str, name: str, file: str) -> Section:
    """A search's targets come first."""
    tables = {name_of(each): each.changes_under(subject) for each in skilled_first(result)}
    aims = [each for each in result.targets if each != "finished"] if isinstance(result, Balance) else []
    panels: dict[str, list[tuple[str, float, float, str, bool]]] = {}
    for measure in list(dict.fromkeys([*aims, *(each.shift.name for each in effects_in(tables)), "turns"]))[
        :_MOST_PANELS
    ]:
        for style, table in list(tables.items())[: 1 if measure == "skill" else None]:  # All share its games.
            for row in table[(table["name"] == measure) & table["difference"].notna()].itertuples():
                text = Shift(measure, row.label, row.unit, row.baseline, row.variant).figure(result.pace)
                who = style if result.styles and measure != "skill" else ""
                shift = (who, row.baseline, row.variant, text, row.outcome == CHANGED)
                panels.setdefault(upper_first(noun_of(measure, row.label)), []).append(shift)
    guide = "Bold figures are clear changes."
    picture = chart(file, f"Before and after {name}", "changes.before_and_after", panels=panels, guide=guide)
    first, games = result.each_style[0], []
    if panels and (after := first.runs_after.get(subject)):
        games += watch(first, "before", "a typical game before", run=first.run_before)
        games += watch(first, file, "one after", run=after)
    return Section("What changes most?", charts=[picture] if panels else [], leads=True, watch=games)
