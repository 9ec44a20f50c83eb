"""The one chart of a change: its largest effects, before and after, for each style."""

from reports.charts.chart import chart
from reports.stories.sections.effects import Shift, changes_by_style, effects_in
from reports.stories.sections.measure_words import noun_of
from reports.stories.story import Section, watch
from reports.words import upper_first
from sim.results.kinds import Balance, BeforeAndAfter, Comparison
from sim.stats.judging import CHANGED

_MOST_PANELS = 3


def _leading(result: BeforeAndAfter, subject: str) -> list[str]:
    """The measures with which the answer opens: a search's targets, or those of what a variant cured or broke."""
    if isinstance(result, Balance):
        return [each for each in result.targets if each != "finished"]
    variants = [each for each in result.variants if each["name"] == subject] if isinstance(result, Comparison) else []
    fates = [fate for each in variants for fate in (*each.get("cured", ()), *each.get("broke", ()))]
    names = []
    for fate in fates:
        card = fate["title"].rpartition(" is too ")[0]
        names.append(f"strength:{card}" if card else fate["measure"].replace("first_half", "runaway_50"))
    return [name for name in names if name in set(result.changes_under(subject)["name"])]


def before_and_after_section(result: BeforeAndAfter, subject: str, name: str, file: str) -> Section:
    tables = changes_by_style(result, subject)
    measures = dict.fromkeys([*_leading(result, subject), *(each.shift.name for each in effects_in(tables)), "turns"])
    panels: dict[str, list[tuple[str, float, float, str, bool]]] = {}
    for measure in list(measures)[:_MOST_PANELS]:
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
