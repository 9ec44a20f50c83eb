"""Play the games of training: one side against another, or against itself."""

from sim.engine.loop import start_thinking
from sim.engine.streams import Stream, below, block_luck, open_stream
from sim.games.own.cells import State
from sim.games.own.kernels import NO_LEAD, deal, lead_or_none, play_steps
from sim.games.own.worth import is_partner, result_of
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
    lead_weight: float = field(DOUBLE)  # of a point of lead, which tells a near miss from a rout while wins are rare
    lead_middle: float = field(DOUBLE)
    random_share: float = field(DOUBLE)  # of the games, that begin with some decisions at random
    random_decisions: int = field(LONG)  # at most
    stream: Stream = field(Stream)
    # Sums over the games, for the first player.
    results: float = field(DOUBLE)
    squares: float = field(DOUBLE)
    leads: float = field(DOUBLE)
    lead_squares: float = field(DOUBLE)
    decisions: int = field(LONG)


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
            lead = lead_or_none(view, seat) if table.lead_weight else 0
            result, lead = result_of(view, seat), 0 if lead == NO_LEAD else lead
            if table.gradients_at:
                worth = (result - table.middle) / table.scale + min(
                    max(table.lead_weight * (lead - table.lead_middle), -1.0), 1.0
                )
                record_at(Gradients, table.gradients_at).targets[seat] = worth
            if seat == own:
                table.results, table.squares = table.results + result, table.squares + result**2
                table.leads, table.lead_squares = table.leads + lead, table.lead_squares + float(lead) ** 2
        if table.gradients_at:
            add_gradients(nets, record_at(Gradients, table.gradients_at))
            nets.work += 20 + 8 * view.turn
        table.game += 1
        if referee.outcome.decisions >= decisions:
            break
    table.decisions += referee.outcome.decisions
    return 0
