"""What a command prints and writes of its result."""

import gc
import json
from pathlib import Path
from typing import Any

import sim
from reports.answers.answering import answer_of
from reports.console.answers import print_answer
from reports.console.supervisor import plug_ins_aside
from reports.console.terminal import console, print_table, say
from reports.files.replay_forms import write_replay
from reports.files.spreadsheet import write_summary
from reports.output import verdict, write_story
from reports.replaying import Replay, replay
from reports.stories.notes.assumptions import baseline_rests_on, own_changes, rests_on, subtitle
from reports.stories.notes.glossary import terms_in
from reports.stories.story import Story
from reports.stories.telling import story_of
from reports.words import lower_first, printable, upper_first
from sim.common.errors import InputError
from sim.common.files import require_new_file, write_file
from sim.common.words import counted
from sim.results.result import INNER, Result
from sim.studies.events import events
from sim.studies.running.commands import keep_rules
from sim.studies.running.options import Options

_PLAIN_ENOUGH = ("seat", "round", "equal share", "step")  # for whoever typed the command


def _print_details(result: Result, story: Story) -> None:
    out = console()
    say(out, f"\n{story.title}: {subtitle(result)}\n", "bold")
    for section in story.sections:
        if (table := section.terminal_table) is not None:
            if section.headed:
                say(out, section.title, "bold")
            print_table(out, table.columns, table.values)
    for index, sentence in enumerate(story.verdict):
        say(out, sentence, "" if index else "bold")
    for words, command in story.next_steps:
        say(out, f"Next: {lower_first(words)}" + (f":\n   {command}" if command else "."))
    terms = terms_in(story.verdict, {}, result.pace)
    if explained := [f"{upper_first(term)}: {terms[term]}." for term in terms if term not in _PLAIN_ENOUGH]:
        say(out, "\n" + " ".join(explained), "dim")
    say(out, " ".join([*own_changes(result), rests_on(result)]), "dim")


def _with_verdicts(result: Result) -> dict[str, object]:
    inner = {name: [*map(_with_verdicts, getattr(result, name))] for name in INNER if getattr(result, name)}
    return result.as_json() | inner | {"verdict": verdict(result), "rests_on": baseline_rests_on(result)}


def present(result: Result, as_json: bool, report: bool, details: bool = False, copy: Path | None = None) -> None:
    """What a command does with its result. `copy` is a further file for the report."""
    folder = result.folder
    assert folder is not None, "commands always write a folder"
    keep_rules(result.setup.rules, folder)  # A trial has no such file, nor a run of version 0.1.0.
    story = story_of(result)
    answer = answer_of(result, story)
    if not as_json:  # First, so that the answer does not wait for the charts.
        print_answer(answer, lines_after=1)
        if details:
            _print_details(result, story)
    gc.freeze()  # Drawing makes many objects, and each search for garbage would look through all that is loaded.
    with plug_ins_aside():
        written = write_story(result, story, folder) if report else write_summary(result.for_sharing(), folder)
    if copy:
        write_file(copy, written.read_bytes())
        written = copy
    if as_json:
        print(json.dumps({"answer": answer.as_json()} | _with_verdicts(result), indent=1))
    else:
        say(console(), f"{'Report' if report else 'Summary'}: {written}", is_wrapped=True)


def _print_narration(replayed: Replay) -> None:
    out = console()
    if not out.is_terminal:
        print(printable("\n".join(replayed.lines())))
        return
    for line, marks in replayed.marked_lines():
        style = "bold red" if any(mark.target for mark in marks) else "bold" if marks else ""
        say(out, line, style, is_wrapped=True)


def present_replay(
    run: Path,
    game: int | None,
    pick: str | None,
    files: dict[str, Path | None],
    as_json: bool,
    scores: bool,
    at: dict[str, Any],
) -> None:
    """`files` are those to write, by their endings. `at` is the step or turn of a position."""
    for ending, path in files.items():
        require_new_file(path, ending)
    if (position := files.pop(".toml")) is None and set(at.values()) != {None}:
        raise InputError("--turn and --step say where to take a position. Add --position FILE.toml.")
    with plug_ins_aside():
        replayed = replay(run, game, pick, scores=scores)
    paths = [replayed.position(**at).save(position)] if position else []
    paths += [write_replay(replayed, path) for path in files.values() if path]
    if as_json or paths:
        print(printable("\n".join(replayed.json_lines() if as_json else (f"Wrote {path}" for path in paths))))
    else:
        _print_narration(replayed)


def present_events(run: Path, path: Path | None, games: str | None, game: int | None, alone: bool) -> None:
    from reports.files.event_tables import write_events

    if path is None or not alone or (games and game is not None):
        raise InputError(
            "--events FILE writes all of a run's games, the first -n, or one --game, and takes no other option."
        )
    require_new_file(path, ".parquet", ".csv")
    with plug_ins_aside():
        rows = write_events(events(run, games if game is None else [game], pieces=True), path)
    print(printable(f"Wrote {counted(rows, 'event')} to {path}"))


def present_review(
    run: Path,
    game: int | None,
    pick: str | None,
    judge: str | None,
    html: Path | None,
    is_alone: bool,
    as_json: bool,
    details: bool,
    options: Options,
) -> None:
    if not is_alone:
        raise InputError(
            "--judge, --seed, --threads and --out go with --review, which writes a report and no other file."
        )
    require_new_file(html, ".html")
    with plug_ins_aside():
        result = sim.review(run, game, pick, judge=judge, **options)
    present(result, as_json, report=True, details=details, copy=html)
