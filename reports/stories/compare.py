"""What each variant changes."""

from reports.stories.changes import (
    change_sentences,
    changes_chart,
    changes_shown,
    lineups_text,
    robust_sections,
    robust_sentences,
)
from reports.stories.shared import unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import percent
from sim.runs.result import Result


def tell(result: Result) -> Story:
    table, verdict, sections = result.tables["differences"], [], []
    for number, variant in enumerate(result.facts["variants"], 1):
        name, rows = variant["name"], table[table["rules"] == variant["name"]]
        verdict += change_sentences(result, name, rows)
        if (par := variant.get("par", 1 / result.setup.players)) != 1 / result.setup.players:
            verdict.append(
                f"With {name}, par goes from {percent(1 / result.setup.players)} to {percent(par)}, "
                "so seats, starts and strategies are compared in equal shares."
            )
        text = f"It differs from the baseline in: {'; '.join(variant['changes']) or 'nothing'}. {lineups_text(result)}"
        sections.append(
            Section(name, text, changes_shown(rows), [changes_chart(f"differences-{number}", name, rows)], headed=True)
        )
    verdict += ["expert was tuned afresh under each set of rules."] * result.facts["retuned"]
    verdict += [*robust_sentences(result), *unfinished_sentences(result)]
    return Story(f"{result.setup.rules.name}: a comparison", verdict, [*sections, *robust_sections(result)])
