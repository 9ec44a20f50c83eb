"""Run a command for a person at a terminal: progress, warnings, errors, Ctrl-C and the exit code."""

import errno
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from typing import Any

from reports.console.help import typed_words
from reports.words import printable
from sim.common.errors import InputError, InsidelaneError
from sim.common.trust import asking
from sim.common.words import command_line
from sim.studies.running.options import NEW_FOLDER, Options, Progress

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130
_STACK_BYTES = 32 * 2**20  # Numba's compiler recurses deeply, and some systems give threads little.
_SECONDS_BETWEEN_LINES = 10


def _note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _is_closed_pipe(failure: BaseException) -> bool:
    """The reader, such as `head`, has had enough. Rich then exits, and Windows calls it an invalid argument."""
    is_invalid = isinstance(failure, OSError) and failure.errno == errno.EINVAL and failure.filename is None
    return isinstance(failure, BrokenPipeError | SystemExit) or (os.name == "nt" and is_invalid)


def plug_ins_aside() -> AbstractContextManager[object]:
    """What a plug-in prints goes to standard error, which leaves standard output to the results."""
    return redirect_stdout(sys.stderr)


class Supervisor(logging.Handler):
    def __init__(self, quiet: bool = False, trust: bool = False) -> None:
        super().__init__(logging.WARNING if quiet else logging.INFO)
        self._quiet, self._trust, self._said = quiet, trust, set[str]()
        self._folder: Path | None = None
        self._bar: Any = None
        self._last_line = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        text = ("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()
        if text not in self._said:
            self._said.add(text)
            _note(text)

    def completed(self, given: Options) -> Options:
        """With what every command adds: a folder, a listener for progress, and the line that was typed."""
        line = command_line(["insidelane", *typed_words.get()])
        return {**given, "out": given["out"] or NEW_FOLDER, "progress": self._show_progress, "command": line}

    def _show_progress(self, progress: Progress) -> None:
        self._folder = progress.folder
        if self._quiet or not progress.total:
            return
        if sys.stderr.isatty():
            self._show_bar(progress)
        elif progress.done and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            _note(f"{progress.title}: {progress.done:,} of {progress.total:,} games")

    def _show_bar(self, progress: Progress) -> None:
        from rich import progress as bars

        from reports.console.terminal import console

        if self._bar is None:
            columns = (bars.BarColumn(), "{task.completed:,} of {task.total:,} games", bars.TimeRemainingColumn())
            self._bar = bars.Progress("{task.description}", *columns, console=console(stderr=True), transient=True)
            self._bar.add_task(progress.title, total=progress.total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=progress.done)
        if progress.done >= progress.total:
            self._hide_bar()

    def _hide_bar(self) -> None:
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()

    def _may_run(self, what: str, text: str) -> bool:
        if self._trust:
            return True
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return False
        self._hide_bar()
        lines = "".join(f"    {line}\n" for line in text.expandtabs(4).split("\n"))
        _note(f"This would run {what}, which is Python that you have not run before:\n\n{lines}")
        print("It could do anything on this computer. Run it? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def _how_to_go_on(self) -> str:
        if self._folder is None:
            return ""
        folder = command_line([self._folder])
        return f" What was played is kept. To go on, repeat the command with: --out {folder} --resume"

    def _on_sigterm(self, *_: object) -> None:
        """As sent by `timeout` and by service managers, which expect the process to die of it."""
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        try:
            self._hide_bar()
            _note("Terminated." + self._how_to_go_on())
        finally:
            signal.raise_signal(signal.SIGTERM)

    def run(self, command: Callable[[], None]) -> None:
        """The command runs on its own thread, which leaves this one free to hear Ctrl-C."""
        log, failures, done = logging.getLogger("insidelane"), list[BaseException](), threading.Event()
        log.setLevel(logging.INFO)

        def work() -> None:
            try:
                with asking(self._may_run):
                    command()
                sys.stdout.flush()
            except BaseException as failure:
                failures.append(failure)
            done.set()

        log.addHandler(self)
        is_main = threading.current_thread() is threading.main_thread()
        if hears_sigterm := is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self._on_sigterm)
        try:
            threading.stack_size(_STACK_BYTES)
            threading.Thread(target=work, daemon=True).start()
            while not done.wait(0.1):
                pass
        except KeyboardInterrupt:
            self._hide_bar()
            _note("Interrupted." + self._how_to_go_on())
            # At once: other threads may be deep in compiled code, and every file is written whole or not at all.
            os._exit(INTERRUPTED)
        finally:
            if hears_sigterm:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
            log.removeHandler(self)
            self._hide_bar()
        if failures:
            raise SystemExit(self._explain(failures[0]))

    def _explain(self, failure: BaseException) -> int:
        if isinstance(failure, InputError):
            _note(f"Error: {failure}")
            return BAD_INPUT
        if isinstance(failure, InsidelaneError):
            _note(f"Error: {failure}{self._how_to_go_on()}")
        elif _is_closed_pipe(failure):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            traceback.print_exception(failure)
        return FAILED
