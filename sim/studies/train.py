"""Let a player teach itself some rules, measure it on fresh seeds, and find how it plays."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.common.files import require_new_file, write_file
from sim.games.registry import is_own
from sim.learning.weights import PLAYERS_FOLDER
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import LEARNED, SAVED_FORMAT, Strategy
from sim.results.kinds import Training
from sim.results.summary import summarise
from sim.rules.differences import differences
from sim.rules.loading import RulesSource, load_rules, original_of
from sim.rules.writing import comment, toml_value
from sim.stats.estimates import ALPHA, rate_columns
from sim.stats.judging import gain_or_loss
from sim.studies.diagnosing.behaviour import largest_differences
from sim.studies.diagnosing.holes import judge_edge
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, expert_of
from sim.studies.running.survey import add_survey
from sim.studies.running.training import champion_to_improve, train_in
from strategies.catalogue import players_of
from strategies.learned import learner_of
from strategies.lookup import find_all

_MEASURING_SHARE, _MOST_WATCHED = 4, 2000


def _saved_text(player: Strategy, weights_file: str) -> str:
    (weights,) = player.weights
    keys = {"format": SAVED_FORMAT, "game": player.game, "strategy": LEARNED, "weights": weights_file}
    changes = "".join(f"\n  {line}" for line in differences(original_of(weights.rules), weights.rules))
    note = f"A player that taught itself {weights.rules.name}{f', changed in:{changes}' if changes else '.'}"
    note += "\nKeep this file and its weights together."
    lines = (f"{key} = {toml_value(value)}" for key, value in (keys | {"fingerprint": weights.fingerprint}).items())
    return "\n".join([comment(note), *lines, ""])


def _save(study: Study, player: Strategy, path: str | Path | None) -> str | None:
    (weights,) = player.weights
    weights_file = f"{PLAYERS_FOLDER}/{weights.fingerprint}.npz"
    if study.path:  # A run that is resumed may hold a damaged copy.
        write_file(study.path / weights_file, weights.content)
    saved = study.save("player.toml", _saved_text(player, weights_file))
    if not path:
        return saved
    beside = Path(path).with_suffix(".npz")
    files: dict[str | Path, bytes] = {beside: weights.content, Path(path): _saved_text(player, beside.name).encode()}
    return str(path) if study.save_outside(files, "the player") else saved


def _against_each(study: Study, pairs: list[tuple[Match, Match]], games: int) -> pd.DataFrame:
    """The player and then `expert`, alone among each style, on the same deals."""
    rows, alpha = [], ALPHA / len(pairs)
    for own, expert in pairs:
        trials = study.play([own, expert], own.setup.blocks_for(games), f"Measuring ({own.setup.labels[-1]})", None)
        rate, experts = (trial.totals.first_rate for trial in trials)
        gain = rate.minus(experts, alpha)
        rows.append(
            {"name": own.setup.labels[-1], **rate_columns(rate), "expert_win_rate": experts.value}
            | {"gain": gain.value, "joint_low": gain.low, "joint_high": gain.high, "outcome": gain_or_loss(gain)}
        )
    return pd.DataFrame(rows)


def train(
    rules: RulesSource, *, styles: Strategies = (), save: str | Path | None = None, **options: Unpack[Options]
) -> Training:
    """`games` train the player, a few minutes' worth by default. The result's `player` is the strategy."""
    with Study("train", options) as study:
        if options.get("scheduler") or options.get("precision") is not None:
            raise InputError(
                "train learns on this machine's threads, from -n games. It takes no scheduler or precision."
            )
        rules = load_rules(rules)
        study.check_save(save)
        if save and not (study.folder and study.folder.is_run):  # One that is resumed may have written it.
            require_new_file(Path(save).with_suffix(".npz"), ".npz")
        if is_own(rules.game):
            from sim.studies.train_own import train_own

            player, fields_of_result = train_own(study, rules, styles)
            saved, fingerprint = _save(study, player, save), player.weights[0].fingerprint
            return study.finish(Training(**fields_of_result, player=player, saved=saved, fingerprint=fingerprint))
        expert, recipe = expert_of(rules, "train"), learner_of(rules.game).recipe
        fields = find_all(rules, styles or players_of(rules).styles)
        fields = [expert, *(field for field in fields if field.label != expert.label)]
        # Under another name, it is rotated through the seats of its own kind as the player is.
        one_expert, seed = expert.named("one expert"), study.fresh_seed("measure")
        references = [Match(rules, [one_expert, field][: rules.players], seed) for field in fields]
        games = study.games_as_begun(recipe.usual_games)
        settings = {"games": games, "styles": [each.label for each in fields]}
        study.open(Match(rules, [expert], study.seed).setup, settings)
        player = train_in(study, rules, games)
        pairs = [(Match(rules, [player, field], seed), each) for field, each in zip(fields, references, strict=True)]
        measured = min(study.setup.game.usual_games // _MEASURING_SHARE, max(games // _MEASURING_SHARE, 40))
        against = _against_each(study, pairs, measured)
        own, own_table = pairs[0][0], Match(rules, [player], seed)
        blocks = [own.setup.blocks_for(measured), measured // 2]
        among, alone = study.play([own, own_table], blocks, "Its own table", None)
        surveyed = summarise(among, study.margin)
        add_survey(surveyed, Simulator(own))
        deeds, rate = largest_differences(own, min(measured, _MOST_WATCHED)), among.totals.first_rate.estimate()
        edge = judge_edge(study, own, rate, among.totals.par, deeds, games, measured, ALPHA)
        result = Training(
            **study.basis(replace(own.setup, seed=study.seed)),
            player=player,
            trained_games=games,
            began_as_champion=champion_to_improve(rules) is not None,
            par=among.totals.par,
            blocks=among.totals.blocks,
            outcome=against["outcome"][0],
            fingerprint=player.weights[0].fingerprint,
            shown_in=f"trials/{own.setup.identity}",
            saved=_save(study, player, save),
            own_table={"games": alone.totals.games, "unfinished": alone.totals.unfinished},
            against=against,
            seats=summarise(alone, study.margin).seats,
            behaviour=deeds,
            edge=edge.verdict,
            causes=edge.causes,
            habits=surveyed.habits,
        )
        return study.finish(result)
