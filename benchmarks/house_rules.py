"""What a house rule costs, in decisions a second against the same players with none."""

import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import sim
from benchmarks.timing import Ratio, Rows, one_core, run_command, seconds, side_by_side
from sim.house_rules.catalogue import shipped, starter
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all

_EXAMPLES = Path(__file__).parents[1] / "examples" / "house-rules"
_GAMES, _ROUNDS = {"fast111": 5000, "formula-c": 600}, 15


def _rate(rules: sim.Rules, strategy: str) -> Callable[[], float]:
    simulator = Simulator(Match(rules, find_all(rules.game, strategy), 1))
    games, state = _GAMES[rules.game] // (4 if strategy == "expert" else 1), simulator.new_state()
    work = int(simulator.play(0, games)["decisions"].sum())
    return lambda: work / seconds(lambda: simulator.play(0, games, state))


def _ratios(game: str, strategy: str) -> dict[str, Ratio]:
    settings = ["rules.max_turns=150"] if strategy == "random" else []
    plain = _rate(sim.load_rules(game, settings), strategy)
    ruled = {
        name: _rate(sim.load_rules(_EXAMPLES / game / f"{name}.toml", settings), strategy) for name in shipped(game)
    }
    with one_core():
        return {name: side_by_side(rate, plain, _ROUNDS) for name, rate in ruled.items()}


def house_rules() -> Rows:
    """The range is over the rules."""
    for game in _GAMES:
        for strategy in ("random", "greedy", "expert"):
            ratios = _ratios(game, strategy)
            medians, ours, theirs = (
                [getattr(each, key) for each in ratios.values()] for key in ("median", "ours", "theirs")
            )
            middle = Ratio(
                statistics.median(medians), min(medians), max(medians), *map(statistics.median, (ours, theirs))
            )
            slowest = min(ratios, key=lambda name: ratios[name].median)
            yield (
                f"{game}: {strategy} under the median shipped rule against none (slowest: {slowest})",
                middle,
                "decisions/s",
            )


def editing() -> Rows:
    for game in _GAMES:
        with tempfile.TemporaryDirectory() as folder:
            path, times = Path(folder, "mine.py"), []
            line = f"simulate {game} -s greedy -n 1000 --no-report --set house_rules.mine={path}"
            for edit in ("", '    say(race, "is edited")\n'):
                path.write_text(starter(game) + edit)
                times.append(run_command(line, INSIDELANE_CACHE=folder))
        yield (
            f"{game}: a run after editing a rule against the first",
            Ratio(*[times[1] / times[0]] * 3, times[1], times[0]),
            "s",
        )
