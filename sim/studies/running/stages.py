"""Play in stages, and give each stage's games only to the questions that are still open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sim.matches.match import Match
from sim.runs.trial import Trial
from sim.stats.looks import EARLY, LAST, ONLY, Look, early_looks
from sim.studies.running.study import Reach, Study, widest_reach


@dataclass(frozen=True, eq=False)
class Question:
    """Its matches stop together, so that their games pair up. Several questions may share one."""

    matches: Sequence[Match]
    blocks: Sequence[int]  # of each, at the usual size
    is_open: Callable[[list[Trial], Look], bool]
    is_charted: bool = False  # whether users will read its figures one by one, so that they must not be too rough

    @property
    def key(self) -> tuple[tuple[str, int], ...]:
        return tuple(zip((match.setup.identity for match in self.matches), self.blocks, strict=True))

    def takes(self, look: Look) -> bool:
        is_too_soon = (self.is_charted and look == EARLY[0]) or look not in early_looks(min(self.blocks))
        return look == LAST or not is_too_soon


def looks_for(study: Study, blocks: int) -> list[Look]:
    """For games that are no trial of the study."""
    return [*early_looks(blocks), LAST] if study.stops_early else [ONLY]


def _in_full(study: Study, questions: Sequence[Question], title: str, reach: Reach | None) -> list[list[Trial]]:
    matches, blocks = ([each for q in questions for each in getattr(q, name)] for name in ("matches", "blocks"))
    trials = iter(study.play(matches, blocks, title, reach))
    return [[next(trials) for _ in question.matches] for question in questions]


def settle(
    study: Study,
    questions: Sequence[Question],
    title: str = "Playing",
    reach: Reach | None = widest_reach,
    may_stop: bool = True,
) -> list[list[Trial]]:
    """Each question's trials, as they stood when it closed. With -n or --precision, all play in full."""
    if not (study.stops_early and may_stop):
        return _in_full(study, questions, title, reach)
    closed = study.settled  # Styles share some questions, such as that of skill.
    for stage, look in enumerate((*EARLY, LAST), 1):
        playing = [each for each in questions if each.key not in closed and each.takes(look)]
        matches = [match for each in playing for match in each.matches]
        blocks = [count for each in playing for count in each.blocks]
        trials = iter(study.look_at(matches, blocks, look, f"{title}, stage {stage} of up to {len(EARLY) + 1}"))
        for question in playing:
            own = [next(trials) for _ in question.matches]
            if look == LAST or not question.is_open(own, look):
                closed[question.key] = own
    for question in questions:
        study.count(question.matches)
    return [closed[each.key] for each in questions]
