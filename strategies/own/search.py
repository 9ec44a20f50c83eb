"""Monte Carlo tree search over redealt positions. It needs no training, and so is a second opinion on `champion`.

Where nothing is hidden, a node is a position. Otherwise it is the moves that lead to it, and an option's share of the
playouts counts only those in which it was on offer.
"""

import functools
import math
from typing import Any

import numpy as np

from sim.common.parameter import Parameter
from sim.engine.players import Player
from sim.engine.schema import Rules
from sim.engine.streams import below, next_word, scramble
from sim.games.own.cells import View
from sim.games.own.kernels import require_no_fault
from sim.games.own.keys import mixed, option_key, position_key
from sim.games.own.lookahead import (
    NO_ANSWER,
    Lookahead,
    imagine,
    lookahead_of,
    prepare_tries,
    scratch_of,
    scripted_answer,
    try_out,
)
from sim.games.own.worth import result_of
from sim.jit.compiler import compiled
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import DOUBLE, FLAG, INT, LONG, Array, address_of, buffer, field, many, record, record_at

PLAYOUTS = Parameter(1000, 1, 1_000_000, "games played out for each decision")
_DEEPEST, _EXPLORING = 64, 0.8  # the second in ranges of the result
_EDGES_A_PLAYOUT = 32


@record
class Edge:
    key: int = field(LONG)
    decision: int = field(LONG)  # that it was made for, so that the table is never cleared
    offers: int = field(INT)
    visits: int = field(INT)
    total: float = field(DOUBLE)


@record
class Tree:
    edges: Array = buffer(Edge, scratch=True)  # a hash table
    edge_count: int = field(LONG)
    decision: int = field(LONG)
    stand_in: int = field(LONG)
    lowest: float = field(DOUBLE)  # of the results so far
    highest: float = field(DOUBLE)
    # Of one playout.
    node: int = field(LONG)
    depth: int = field(INT)
    has_left: bool = field(FLAG)
    path: Array = field(LONG, _DEEPEST)
    seats: Array = field(INT, _DEEPEST)


@kernel
def _edge_at(tree: Tree, key: int) -> int:
    mask = len(tree.edges) - 1
    at = key & mask
    while tree.edges[at].decision == tree.decision and tree.edges[at].key != key:
        at = at + 1 & mask
    edge = tree.edges[at]
    if edge.decision != tree.decision:
        edge.key, edge.decision, edge.offers, edge.visits, edge.total = key, tree.decision, 0, 0, 0.0
        tree.edge_count += 1
    return at


@subroutine
def _descend(tree: Tree, lookahead: Lookahead, view: View, count: int) -> int:
    """The option with the highest upper bound. The first that has not been tried ends the descent."""
    node = tree.node
    if tree.depth and not lookahead.hides_something:
        node = position_key(view, view) + view.trail
    best, best_at, highest, reach = 0, 0, -math.inf, _EXPLORING * (tree.highest - tree.lowest + 1e-9)
    for index in range(count):
        at = _edge_at(tree, scramble(node + option_key(view, index)))
        edge = tree.edges[at]
        edge.offers += 1
        bound = 1e18 + 1e12 * below(lookahead.stand_in.stream, 1 << 20)
        if edge.visits:
            bound = edge.total / edge.visits + reach * math.sqrt(math.log(edge.offers) / edge.visits)
        if bound > highest:
            best, best_at, highest = index, at, bound
    tree.path[tree.depth], tree.seats[tree.depth] = best_at, view.me
    tree.depth += 1
    # A choice made in secret must not be known to those who choose after it.
    tree.node = mixed(node, view.me + 1) if view.is_together else tree.edges[best_at].key
    tree.has_left = tree.edges[best_at].visits == 0 or tree.depth == _DEEPEST
    return best


def _stand_in(view_address: int, lookahead_address: int, count: int) -> int:
    lookahead = record_at(Lookahead, lookahead_address)
    tree, answer = record_at(Tree, lookahead.owner_at), scripted_answer(lookahead)
    if answer != NO_ANSWER:
        return answer
    if tree.has_left or 2 * (tree.edge_count + count) > len(tree.edges):
        tree.has_left = True
        return below(lookahead.stand_in.stream, count)
    return _descend(tree, lookahead, record_at(View, view_address), count)


def _choose(view_address: int, player_address: int, count: int) -> int:
    view, player = record_at(View, view_address), record_at(Player, player_address)
    tree, lookahead = record_at(Tree, player.network), lookahead_of(view)
    end, lookahead.owner_at = scratch_of(lookahead), player.network
    tree.decision, tree.edge_count, tree.lowest, tree.highest = (
        tree.decision + 1,
        0,
        0.0,
        1.0 - view.plays_for_score,
    )
    prepare_tries(lookahead, tree.stand_in, 0, next_word(player.stream))
    for _ in range(int(player.params._values[0])):
        tree.node, tree.depth = 0, 0
        imagine(view, next_word(player.stream))
        require_no_fault(end, try_out(view, _descend(tree, lookahead, view, count), 0))
        for depth in range(tree.depth):
            edge, result = tree.edges[tree.path[depth]], result_of(end, tree.seats[depth])
            edge.visits, edge.total = edge.visits + 1, edge.total + result
            tree.lowest, tree.highest = min(tree.lowest, result), max(tree.highest, result)
    best, most, first = 0, -math.inf, below(player.stream, count)
    for step in range(count):  # from a random one, so that a tie favours no seat
        index = (first + step) % count
        edge = tree.edges[_edge_at(tree, scramble(option_key(view, index)))]
        merit = edge.visits + edge.total / (edge.visits + 1) / (2 * (tree.highest - tree.lowest) + 1e-9)
        if merit > most:
            best, most = index, merit
    return best


@functools.cache
def _addresses() -> list[int]:
    return [compiled(each, "the strategy search", is_strategy=True).address for each in (_choose, _stand_in)]


def install(rules: Rules, state: Any, player: Player, strategy: Any) -> object:
    tree, edges = Tree(), int(strategy.values["playouts"]) * _EDGES_A_PLAYOUT + 16_384
    tree.edges = many(Edge, 1 << min(int(np.log2(edges)) + 1, 23))
    player.code[0], tree.stand_in = _addresses()
    player.network = address_of(tree)
    return tree
