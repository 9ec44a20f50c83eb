"""Play the games of training: one side against another, or against itself."""

from sim.engine.loop import start_thinking
from sim.engine.streams import Stream, below, block_luck, open_stream
from sim.games.own.cells import State, View
from sim.games.own.kernels import NO_LEAD, deal, lead_or_none, play_steps
from sim.games.own.worth import is_partner, result_of
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, FLAG, LONG, address_of, field, record, record_at
from sim.learning.own.gradients import Gradients, add_gradients
from sim.learning.own.policy import Nets


@record
class Table:
    """The state's first player takes one team, each in turn, and its second the rest."""

    state_at: int = field(LONG)
    is_self_play: bool = field(FLAG)  # then the first takes all
    gradients_at: int = field(LONG)  # if the first learns
    seed: int = field(LONG)
    game: int = field(LONG)  # the next
    # What a game is worth to a learner.
    middle: float = field(DOUBLE)
    scale: float = field(DOUBLE)
    # While wins are rare or all but luck, a hint tells a near miss from a rout.
    hint_weight: float = field(DOUBLE)
    hint_middle: float = field(DOUBLE)
    hint_scale: float = field(DOUBLE)
    has_score: bool = field(FLAG)
    is_cooperative: bool = field(FLAG)
    random_share: float = field(DOUBLE)  # of the games, that begin with some decisions at random
    random_decisions: int = field(LONG)  # at most
    stream: Stream = field(Stream)
    # Sums over the games, for the first player.
    results: float = field(DOUBLE)
    squares: float = field(DOUBLE)
    all_results: float = field(DOUBLE)  # of every seat
    hints: float = field(DOUBLE)
    hint_squares: float = field(DOUBLE)
    decisions: int = field(LONG)


@kernel
def _hint_of(table: Table, view: View, seat: int) -> float:
    """The lead in the score or, in a co-op that has none, how long it lasted."""
    if not table.hint_weight:
        return 0.0
    hint = lead_or_none(view, seat) if table.has_score else view.turn * table.is_cooperative
    return table.hint_middle if hint == NO_LEAD else float(hint)


def play(address: int, games: int, decisions: int) -> int:
    """So many games, or fewer if by then they have had so many decisions."""
    table = record_at(Table, address)
    state = record_at(State, table.state_at)
    view, referee, nets = state.seen, state.referee, record_at(Nets, state.referee.by_lineup[0].network)
    referee.outcome.decisions = 0
    for _ in range(games):
        own, luck = (
            table.game % view.players,
            block_luck(table.seed, table.game // (1 if table.is_self_play else view.players)),
        )
        for seat in range(view.players):
            referee.player_in[seat] = not (table.is_self_play or is_partner(view, own, seat))
            referee.player_at[seat] = address_of(referee.by_lineup[referee.player_in[seat]])
        for place in range(2):
            start_thinking(referee.by_lineup[place], luck, place + 2 * own)
        if table.gradients_at:
            open_stream(table.stream, luck, own)
            is_random = below(table.stream, 1 << 20) < table.random_share * (1 << 20)
            nets.random_decisions = is_random * below(table.stream, table.random_decisions + 1)
        deal(state, luck)
        play_steps(view, 0)
        for seat in range(view.players):
            result, hint = result_of(view, seat), _hint_of(table, view, seat)
            if table.gradients_at:
                standing = min(max((hint - table.hint_middle) / table.hint_scale, -2.0), 2.0)
                standing = 2.0 if table.is_cooperative and result == 1 else standing
                worth = (result - table.middle) / table.scale + table.hint_weight * standing
                record_at(Gradients, table.gradients_at).targets[seat] = worth
            table.all_results += result
            if seat == own:
                table.results, table.squares = table.results + result, table.squares + result**2
                table.hints, table.hint_squares = table.hints + hint, table.hint_squares + hint**2
        if table.gradients_at:
            add_gradients(nets, record_at(Gradients, table.gradients_at))
            nets.work += 150 + 10 * view.turn
        table.game += 1
        if referee.outcome.decisions >= decisions:
            break
    table.decisions += referee.outcome.decisions
    return 0
