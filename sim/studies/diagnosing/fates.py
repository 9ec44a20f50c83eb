"""What a variant has cured and what it has broken, by the lines of a checkup."""

from collections.abc import Sequence

from sim.results.parts import Fate
from sim.studies.diagnosing.problems import by_problem, title_of
from sim.studies.diagnosing.symptoms import Symptom


def _clearly_lacks(other: Symptom | None, shown: Symptom) -> bool:
    """To fall just short of a line that the other just passes may be luck."""
    if other is None:
        return shown.measure.endswith("_card")  # That deck does not have the card.
    if shown.measure in ("deciding_card", "weak_card"):  # It may stand apart no more only because others have moved.
        return not other.shows and (other.value - other.usual) / (shown.value - shown.usual or 1) < 0.5
    return not other.shows and (other.is_ruled_out or other.weight < shown.weight / 2)


def _only_in(
    these: Sequence[Symptom], those: Sequence[Symptom], for_all: bool
) -> list[tuple[Symptom, Symptom | None, list[str]]]:
    """For each problem, the worst of these symptoms that those lack, its counterpart, and the styles."""
    found, others = [], by_problem(those)
    for key, group in by_problem(these).items():
        theirs = {each.style: each for each in others.get(key, ())}
        shown = [each for each in group if each.shows]
        lacking = [each for each in shown if _clearly_lacks(theirs.get(each.style), each)]
        if lacking and not (for_all and (len(lacking) < len(shown) or any(each.shows for each in theirs.values()))):
            worst = max(lacking, key=lambda each: each.weight)
            found.append((worst, theirs.get(worst.style), [each.style for each in lacking]))
    return sorted(found, key=lambda each: -each[0].weight)


def _fate(about: Symptom, styles: list[str], before: Symptom | None, after: Symptom | None) -> Fate:
    figures = (each.figure if each else "" for each in (before, after))
    return Fate(
        measure=about.measure,
        title=title_of(about),
        style=about.style,
        styles=styles,
        before=next(figures),
        after=next(figures),
        is_sure=all(
            each is None or each.shows or each.is_ruled_out or each.weight < about.weight / 5
            for each in (before, after)
        ),
    )


def cured(before: Sequence[Symptom], after: Sequence[Symptom]) -> list[Fate]:
    """For every style that had the problem."""
    return [_fate(old, styles, old, new) for old, new, styles in _only_in(before, after, for_all=True)]


def broken(before: Sequence[Symptom], after: Sequence[Symptom]) -> list[Fate]:
    """For any style that did not have it."""
    return [_fate(new, styles, old, new) for new, old, styles in _only_in(after, before, for_all=False)]
