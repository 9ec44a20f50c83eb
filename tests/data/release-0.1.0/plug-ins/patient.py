import strategies.formula_c as game
from strategies import strategy
from strategies.formula_c import Decision, Kind, Window
from strategies.formula_c import greedy_score as usual


@strategy("formula-c", on=Decision.PLAY_CARD)
def patient(race, option, params):
    """Keeps its WHAMMY cards until it has moved."""
    is_whammy = game.is_harmful(race, option) and race.rules.cards[option.card].kind == Kind.WHAMMY
    if race.decision == Decision.PLAY_CARD and is_whammy and race.window != Window.AFTER_MOVE:
        return -1.0
    return usual(race, option)
