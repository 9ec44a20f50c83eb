"""What a player learned of a designer's game."""

from reports.charts.chart import chart
from reports.stories.notes.assumptions import signature
from reports.stories.sections.shared import rates_shown, unfinished_sentences
from reports.stories.story import Section, Story, watch
from reports.words import with_range
from sim.common.words import command_line, counted, listed, percent
from sim.results.kinds import Training


def tell(result: Training) -> Story:
    against, seats, trained = result.against, result.seats, counted(result.trained_games, "game")
    typical = watch(result, "typical", "a typical game of its own table", run=result.shown_in)
    if result.setup.rules.is_cooperative:
        won = next(seats.itertuples())
        verdict = [f"After {trained} of training, it wins {with_range(won.win_rate, won.low, won.high)} of its games."]
        sections = [Section("Its games", "", watch=typical)]
    else:
        among = listed(f"{percent(row.win_rate)} among {row.name} players" for row in against.itertuples())
        verdict = [f"After {trained} of training it wins, alone and on fresh seeds, {among}."]
        verdict.append(
            f"When every seat plays as it does, they win {listed(map(percent, seats['win_rate']))}, from seat 1 on."
        )
        title, names = "Win rate alone among each style", list(against["name"])
        note = signature(result, who="the learned player among these styles")
        bars = chart("against", title, "one_run.win_rates", table=against, labels=names, par=result.par, note=note)
        own_table = rates_shown(seats, "Seat", [f"seat {seat}" for seat in seats["seat"]])
        sections = [
            Section(title, "", rates_shown(against, "Alone among", names), [bars], leads=True),
            Section("Its own table", "The learned player in every seat.", own_table, in_terminal=False, watch=typical),
        ]
    verdict += [f"Play it with: -s {command_line([result.saved])}"] if result.saved else []
    return Story(f"{result.setup.rules.name}: training a player", verdict + unfinished_sentences(result), sections)
