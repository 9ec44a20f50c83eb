"""A replay as a page, a GIF or JSON Lines."""

from pathlib import Path

from reports.games.changed_rules import changes_in_words
from reports.games.palette import SEATS, ink_on
from reports.games.race_page import drawn, of_a_race
from reports.games.registry import board_of, cards_in_words
from reports.games.series import player_names
from reports.games.shapes import Board
from reports.replaying import Replay
from reports.stories.moves import WatchMove
from reports.stories.notes.glossary import terms_in
from reports.stories.story import Watch
from sim.common.errors import InputError
from sim.common.files import write_file
from sim.common.limits import PACE
from sim.engine.parts import required
from sim.engine.words import Data
from sim.games.racing.words import RaceWords
from sim.games.registry import race_of
from sim.rules.differences import differences, provenance
from sim.rules.loading import original_of


def _number_turns_throughout(replay: Replay, steps: list[Data]) -> None:
    """The page moves by turns that only go up, and shows those of each race."""
    before = 0
    for index, step in enumerate(replay.steps):
        if index and step.race != replay.steps[index - 1].race:
            before = steps[index - 1]["turn"] + 1
        steps[index] |= {"turn": before + step.turn, "race": step.race, "raceTurn": step.turn}


def _page_data(replay: Replay, board: Board | None, opening: int) -> Data:
    rules, texts = replay.setup.rules, dict[str, int]()

    def once(text: str) -> int:
        """A long game says the same things many times over."""
        return texts.setdefault(text, len(texts))

    steps: list[Data] = []
    for step in replay.steps:
        decisions = [each | {"options": [*map(once, each["options"])]} for each in step.decisions]
        steps.append({"turn": step.turn, "text": step.text, "decisions": decisions})
        steps[-1] |= {"state": [*map(once, step.state)]} if step.state else {}
        steps[-1] |= {"marks": step.marks} if step.marks else {}
    data: Data = {
        "seats": [[name, SEATS[seat], ink_on(SEATS[seat])] for seat, name in enumerate(replay.seats)],
        "cards": cards_in_words(rules),
        "opening": opening,
    }
    if replay.races:
        names = player_names(replay.seats)
        data["races"] = [[names[player] for player in race.players[:, 0]] for race in replay.races]
        _number_turns_throughout(replay, steps)
    if board:
        headings, further = drawn(rules, of_a_race(replay.steps), board, once)
        steps = [step | more for step, more in zip(steps, further, strict=True)]
        data |= {"headings": headings, "spots": board.spots, "route": required(race_of(rules).progress).route(rules)}
    return data | {"steps": steps, "texts": list(texts)}


def _opening(replay: Replay, watch: Watch) -> int:
    if isinstance(watch, WatchMove):
        return watch.move
    return next((index for index, step in enumerate(replay.steps) if step.turn >= watch.turn), 0)


def replay_page(replay: Replay, watch: Watch | None = None) -> str:
    """`watch` says why a report links to it."""
    from reports.files.page import render

    rules, words = replay.setup.rules, race_of(replay.setup.rules).words
    board = board_of(rules, ()) if replay.setup.game.board else None
    data = _page_data(replay, board, _opening(replay, watch) if watch else 0)
    terms = terms_in([*data.get("headings", ()), *data["cards"].values()], {}, PACE)
    return render(
        "replay.html",
        replay=replay,
        board=board,
        data=data,
        ink_on=ink_on,
        why=watch and (watch.why or f"You chose to watch {watch.text}."),
        spot=watch and board and board.spots.get(watch.cell or -1),
        terms={term: terms[term] for term in terms if term in ("DV", "POWERUP", "step")},
        car=words.car_word if issubclass(words, RaceWords) else "",
        changes=changes_in_words(rules),
        settings=differences(original_of(rules), rules),
        provenance=provenance(rules),
    )


def write_replay(replay: Replay, path: str | Path) -> Path:
    """In the form that the name ends in: .html, .gif or .jsonl."""
    path = Path(path)
    match path.suffix.lower():
        case ".html":
            write_file(path, replay_page(replay))
        case ".jsonl":
            write_file(path, "".join(f"{line}\n" for line in replay.json_lines()))
        case ".gif":
            from reports.files.gif import animation

            write_file(path, animation(replay))
        case _:
            raise InputError(f"The name {path} must end in .html, .gif or .jsonl.")
    return path
