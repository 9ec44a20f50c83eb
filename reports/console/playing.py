"""People play a game at the terminal."""

import sys
from collections.abc import Sequence

import sim
from reports.console.scenes import print_scene
from reports.console.supervisor import plug_ins_aside
from reports.console.terminal import console, say
from reports.games.scenes import footnote
from reports.games.text_board import NOT_MOVING
from reports.stories.studies.advise import remark_on
from reports.words import with_range
from sim.common.errors import InputError, quoted
from sim.common.files import WriteError
from sim.common.words import command_line
from sim.matches.compiling_ahead import compile_all
from sim.positions.endings import LOSS, WIN
from sim.positions.moves import Move, whole_move
from sim.positions.position import position_at
from sim.positions.scene import Scene, scene_of
from sim.positions.stepper import Stepper
from sim.runs.by_hand import KIND, GameByHand, match_with_people
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from strategies.catalogue import players_of
from strategies.lookup import find, find_all

_HINTS_SHOWN = 5


class _Quit(Exception):
    pass


def _ask(prompt: str) -> str:
    if sys.stdin is None:  # It was closed before the program began.
        raise _Quit
    try:
        return input(prompt).strip()
    except (EOFError, OSError):  # or it cannot be read, as under nohup
        raise _Quit from None
    except UnicodeError:
        return "?"


class _Table:
    def __init__(self, game: GameByHand) -> None:
        self.game, self.rules, self.out = game, game.setup.rules, console()
        self.stepper = Stepper(self.rules, game.simulator)
        self._steps_seen = dict.fromkeys(game.people, 0)
        self._at_keyboard: int | None = None

    def _catch_up(self) -> None:
        """Where hands are hidden, each person hears the game for themselves."""
        seat, steps = self.game.situation.viewer, self.game.steps
        has_secrets = self.stepper.views.has_secrets and len(self.game.people) > 1
        if has_secrets and seat != self._at_keyboard and not self.game.is_over:
            self.out.clear()
            typed = _ask(f"Seat {seat + 1} is next. When only they can see the screen, press Enter: ")
            if typed.lower() in ("q", "quit"):
                raise _Quit
        self._at_keyboard = seat
        for step in steps[min(self._steps_seen[seat], len(steps)) :]:
            say(self.out, step.line)
        self._steps_seen |= dict.fromkeys([seat] if has_secrets else self.game.people, len(steps))

    def _hint(self) -> None:
        situation = self.game.situation
        with plug_ins_aside():
            advice = sim.advise(position_at(self.rules, situation.snapshot), seed=self.game.setup.seed)
        for row in advice.options[:_HINTS_SHOWN].itertuples():
            rate = "" if row.certain in (WIN, LOSS) else f"wins {with_range(row.win_rate, row.low, row.high)}, "
            say(self.out, f"{row.index + 1:>4}  {row.text}: {rate}{remark_on(row)}")
        if advice.options["certain"][0] == WIN and advice.best_move[1:]:
            say(self.out, f"The whole move that wins: {'; '.join(advice.best_move)}.")
        say(self.out, f"Those are the chances if {advice.setup.labels[0]} plays on in every seat.", "dim")

    def _save(self, name: str) -> None:
        if name:
            path = position_at(self.rules, self.game.situation.snapshot).save(name.strip('"'))
            say(self.out, f"Wrote {path}.")
        else:
            say(self.out, f"Every move is in {self.game.folder.path}. `save FILE.toml` writes this position too.")

    def _obey(self, typed: str, scene: Scene, move: Move | None) -> bool:
        """Whether the game has moved."""
        word, _, rest = typed.partition(" ")
        word = word.lower().rstrip(".")
        if not rest and word in map(str, range(1, len(scene.deeds) + 1)):
            self.game.answer(int(word) - 1)
        elif move and word in ("m", "move"):
            self.game.answer(*move.choices)
        elif word in ("u", "undo"):
            if not self.game.undo():
                raise InputError("There is nothing to undo.")
            self._steps_seen = {seat: min(seen, len(self.game.steps)) for seat, seen in self._steps_seen.items()}
        elif word in ("q", "quit", "exit"):
            raise _Quit
        elif word in ("h", "hint"):
            self._hint()
            return False
        elif word in ("s", "save"):
            self._save(rest.strip())
            return False
        elif word in ("m", "move") and self.stepper.words.move_decisions:
            raise InputError(NOT_MOVING)
        elif word in ("help", "?"):
            raise InputError(
                "A number takes that option. hint ranks the options, undo takes back your last answer, "
                "save FILE.toml writes the position, and quit keeps the game for later."
            )
        else:
            raise InputError(f"{quoted(typed)} is not on offer." if typed else "Type one of these:")
        return True

    def _decide(self) -> None:
        situation = self.game.situation
        scene = scene_of(self.stepper, situation)
        is_moving = self.stepper.view.decision in self.stepper.words.move_decisions
        move = whole_move(self.stepper, situation.snapshot, with_cards=False) if is_moving else None
        say(self.out)
        print_scene(self.out, self.rules, scene)
        if move:
            say(self.out, f"   m  expert's whole move: {'; '.join(move.clauses) or scene.deeds[move.choices[0]]}")
        prompt = f"1 to {len(scene.deeds)}, {'m, ' if is_moving else ''}hint, undo, save or quit: "
        while True:
            try:
                if self._obey(_ask(prompt), scene, move):
                    return
            except (InputError, WriteError) as error:
                say(self.out, str(error))

    def run(self) -> None:
        while not self.game.is_over:
            self._catch_up()
            self._decide()
        self._catch_up()


def play(source: str, settings: Sequence[str], seats: Sequence[int], lineup: Sequence[str], options: Options) -> None:
    with Study(KIND, options) as study:
        rules = sim.load_rules(source, settings)
        with plug_ins_aside():
            best = find(rules, players_of(rules).expert or players_of(rules).usual)
            match = match_with_people(rules, seats, find_all(rules, lineup or best), best, study.seed)
            compile_all([match])
        study.open(match.setup)
        assert study.folder is not None, "commands always write a folder"
        study.report("", 0, 0)  # Tells the supervisor what to name after Ctrl-C.
        table, folder = _Table(GameByHand(match, study.folder)), command_line([study.path])
        say(table.out, f"{rules.name}, seed {study.seed}. {footnote(rules)}", "dim")
        try:
            table.run()
        except _Quit:
            say(table.out, f"\nEvery move is kept. To go on, repeat the command with: --out {folder} --resume")
        say(table.out, f"To watch it: insidelane replay {folder}")
