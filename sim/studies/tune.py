"""Search a strategy's parameters by CMA-ES, and confirm the find on fresh seeds."""

import math
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd
from cmaes import CMA

from sim.common.counts import parse_count
from sim.common.errors import InputError
from sim.common.sharing import path_between
from sim.common.words import percent
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.plugin_files import remember_file
from sim.matches.strategy import SAVED_FORMAT, Strategy, is_built_in
from sim.results.kinds import Tuning
from sim.rules.loading import RulesSource, load_rules
from sim.rules.writing import comment, toml_key, toml_value
from sim.stats.estimates import rate_columns
from sim.stats.judging import gain_or_loss
from sim.studies.running.options import Options, require_range
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies
from strategies.catalogue import players_of
from strategies.lookup import StrategySource, find_all

DEFAULT_GENERATIONS = 25
_FIRST_STEP, _EDGE = 0.15, 0.03  # of the way between a parameter's limits


def search_limits(strategy: Strategy, name: str) -> tuple[float, float]:
    """The declared range. An open end lies twice the value away from it, and at least 2."""
    parameter, value = strategy.parameters[name], strategy.values[name]
    reach = 2 * max(abs(value), 1)
    return (
        parameter.low if math.isfinite(parameter.low) else value - reach,
        parameter.high if math.isfinite(parameter.high) else value + reach,
    )


def usual_trial_games(games: int) -> int:
    """For each candidate, in a study of `games`."""
    return max(games // 25, 100)


def search(
    study: Study, rules: Rules, strategy: Strategy, field: Sequence[Strategy], games: int, generations: int
) -> tuple[Strategy, pd.DataFrame]:
    """The tuned strategy, and how its generations fared."""
    names = list(strategy.parameters)
    low, high = np.array([search_limits(strategy, name) for name in names]).T

    def at(point: np.ndarray) -> Strategy:
        values = np.clip([float(f"{value:.3g}") for value in low + point[: len(names)] * (high - low)], low, high)
        return strategy.using(**dict(zip(names, map(float, values), strict=True))).named(f"{strategy.name} (tuned)")

    start = (np.array(list(strategy.values.values())) - low) / np.where(high > low, high - low, 1)
    start = np.append(start, [0.5] if len(names) == 1 else [])  # CMA-ES needs two dimensions.
    box = np.tile([0.0, 1.0], (len(start), 1))
    # Twice the usual population, as the scores are noisy.
    population = 2 * (4 + int(3 * math.log(len(start))))
    optimiser = CMA(start, _FIRST_STEP, box, seed=study.fresh_seed("search") % 2**32, population_size=population)
    history, centres = [], []
    for generation in range(1, generations + 1):
        # A generation shares its luck, so that it is ranked by merit; the next has new luck, so none is learnt.
        points, seed = ([optimiser.ask() for _ in range(population)], study.fresh_seed(f"generation {generation}"))
        matches = [Match(rules, [at(point), *field], seed) for point in points]
        title = f"Generation {generation} of {generations}"
        rates = study.score(matches, matches[0].setup.blocks_for(games), attrgetter("totals.first_rate.value"), title)
        if generation == 1 and not any(rates):
            raise InputError(f"No candidate for {strategy.name} won a single game, so there is nothing to tune by.")
        optimiser.tell([(point, -rate) for point, rate in zip(points, rates, strict=True)])
        centres.append(optimiser.mean.copy())
        history.append({"generation": generation, "win_rate": np.mean(rates), "worst": min(rates), "best": max(rates)})
    return at(np.mean(centres[-max(generations // 5, 1) :], axis=0)), pd.DataFrame(history)


def saved_text(strategy: Strategy, folder: Path, note: str) -> str:
    """A file for `-s`, to be kept in `folder`."""
    head = {"format": SAVED_FORMAT, "game": strategy.game, "strategy": strategy.source}
    if not is_built_in(strategy.source):
        entrant = strategy.entrant()
        remember_file(entrant, strategy.source)
        if path := path_between(folder, Path(strategy.source)):
            head["strategy"] = path
        else:
            head |= {"strategy": entrant.source, "fingerprint": entrant.code}
    lines = [comment(note), *(f"{key} = {toml_value(value)}" for key, value in head.items()), "", "[parameters]"]
    return "\n".join([*lines, *(f"{toml_key(name)} = {value!r}" for name, value in strategy.values.items()), ""])


def tune(
    rules: RulesSource,
    strategy: StrategySource,
    against: Strategies | None = None,
    *,
    generations: int = DEFAULT_GENERATIONS,
    trial_games: int | str | None = None,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Tuning:
    """`games` confirm the result. Each candidate plays `trial_games`, by default a twenty-fifth of that."""
    with Study("tune", options) as study:
        rules = load_rules(rules)
        against = players_of(rules).usual if against is None else against
        (strategy,), field = find_all(rules, [strategy]), find_all(rules, against)
        require_range("The number of generations", generations, 1, 10_000, whole=True)
        study.check_save(save)
        each = trial_games and parse_count(trial_games, "The number of trial games")
        if not field or rules.players == 1:
            raise InputError("Tuning is by win rate, so it needs at least 2 players and a strategy to play against.")
        before = Match(rules, [strategy, *field], study.fresh_seed("confirm"))
        if not strategy.parameters:
            raise InputError(
                f"{strategy.name} has no parameters to tune. `insidelane strategies` lists those that have."
            )
        if save and not strategy.source:
            raise InputError(
                f"{strategy.name} is not in a file, so it cannot be saved. The result holds its parameters."
            )
        if len(before.setup.names) == 1:  # Told from its field, it is rotated through the seats like the tuned one.
            before = Match(rules, [strategy.named(f"{strategy.name} (as given)"), *field], before.setup.seed)
        study.open(before.with_seed(study.seed).setup, {"generations": generations, "trial_games": each})
        games = study.size(before.setup.game.usual_games, [before])
        tuned, history = search(study, rules, strategy, field, int(each or usual_trial_games(games)), generations)
        after = Match(rules, [tuned, *field], before.setup.seed)
        trials = study.play([before, after], after.setup.blocks_for(games), "Confirming")
        old, new = (trial.totals.first_rate for trial in trials)
        given = strategy.values
        rows = [(name, *search_limits(strategy, name), given[name], tuned.values[name]) for name in strategy.parameters]
        gain, rivals, saved = new.minus(old), [rival.label for rival in field], None
        note = f"{strategy.name}, tuned against {', '.join(rivals)} under {rules.name}: wins {percent(new.value)}."
        if strategy.source and study.path:
            saved = study.save("tuned.toml", saved_text(tuned, study.path, note))
        if save and study.save_outside({save: saved_text(tuned, Path(save).parent, note).encode()}):
            saved = str(save)
        rates = [{"name": "as given", **rate_columns(old)}, {"name": "tuned", **rate_columns(new)}]
        result = Tuning(
            **study.basis(),
            strategy=strategy.label,
            against=rivals,
            par=trials[1].totals.par,
            tuned=tuned.values,
            gain={"value": gain.value, "low": gain.low, "high": gain.high},
            outcome=gain_or_loss(gain),
            saved=saved,
            blocks=new.blocks,
            games_each=new.blocks * after.setup.block_size,
            at_edge=[name for name, low, high, _, at in rows if min(at - low, high - at) < _EDGE * (high - low)],
            confirmation=pd.DataFrame(rates),
            parameters=pd.DataFrame(rows, columns=["name", "lowest", "highest", "given", "tuned"]),
            history=history,
        )
        return study.finish(result)
