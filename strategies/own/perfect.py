"""Solve a game that is small and hides nothing, and play it without a mistake.

Each step is played once for every way that its rolls and answers can go, which gives a graph of all the positions.
Their values are then worked out by value iteration, as a game may come back to where it was.
"""

import functools
import logging
from typing import Any

import numpy as np

from sim.common.errors import InputError
from sim.common.limits import MAX_PLAYERS
from sim.engine.players import Player
from sim.engine.streams import below, scramble
from sim.games.own.building import fault_in_state
from sim.games.own.cells import ME, MOVING, NEW_TURN, OVER, State, View
from sim.games.own.kernels import require_no_fault, state_of
from sim.games.own.keys import position_key
from sim.games.own.lookahead import STOPPED, copy_position, position_of
from sim.games.own.schema import OwnRules
from sim.games.own.worth import is_partner, result_of
from sim.jit.bits import call_strategy
from sim.jit.compiler import compiled
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import BYTE, DOUBLE, FLAG, INT, LONG, Array, address_of, buffer, field, fill, record, record_at
from sim.matches.simulator import state_for

log = logging.getLogger("insidelane")
MOST_NODES = 8_000_000  # positions, and the rolls and questions within their moves
_MOST_LINKS, _WAITING_CELLS, _DEEPEST = 4 * MOST_NODES, 50_000_000, 200
_TABLE, _MOST_PENDING = 1 << 24, 20_000
_MOST_STEPS = 40_000_000
_CHANCE, _FIRST_SEATS, _SECOND_SEATS, _END = range(4)  # whose turn it is at a node
_SETTLED, _MOST_SWEEPS = 1e-11, 20_000


@record
class Fork:
    """A roll or an answer on the way through a step. Rolls that follow each other share one node."""

    node: int = field(LONG)  # or -1, if it is the one before's
    is_chance: bool = field(FLAG)
    count: int = field(LONG)
    taken: int = field(LONG)
    chance: float = field(DOUBLE)  # of each way, from its node
    first_pending: int = field(LONG)


@record
class Graph:
    stand_in: Player = field(Player)  # first, so that its code finds the rest
    # By node. A value is that of the first seat's team.
    turn_of: Array = buffer(BYTE, scratch=True)
    first_link: Array = buffer(INT, scratch=True)
    link_count: Array = buffer(INT, scratch=True)
    values: Array = buffer(DOUBLE, scratch=True)
    links: Array = buffer(INT, scratch=True)
    chances: Array = buffer(DOUBLE, scratch=True)  # by link
    nodes: int = field(LONG)
    links_used: int = field(LONG)
    # A hash table of the positions and the decisions.
    keys: Array = buffer(LONG, scratch=True)
    found: Array = buffer(INT, scratch=True)
    waiting: Array = buffer(LONG, scratch=True)  # positions, each after its node
    waiting_cells: int = field(LONG)
    steps: int = field(LONG)  # played
    is_full: int = field(LONG)
    # Of the step that is being played.
    start_node: int = field(LONG)
    start_key: int = field(LONG)
    depth: int = field(LONG)
    known_depth: int = field(LONG)  # down to which `path` has been met before
    path: Array = field(Fork, _DEEPEST)
    pending: Array = buffer(INT, scratch=True)  # the links of the nodes on the path, so far
    pending_chances: Array = buffer(DOUBLE, scratch=True)
    pending_count: int = field(LONG)


@kernel
def _slot_of(graph: Graph, key: int) -> int:
    at = key & _TABLE - 1
    while graph.keys[at] != 0 and graph.keys[at] != key:
        at = at + 1 & _TABLE - 1
    return at


@kernel
def _new_node(graph: Graph) -> int:
    graph.is_full |= graph.nodes == MOST_NODES - 1
    graph.nodes += 1 - graph.is_full
    return graph.nodes - 1


@kernel
def _link(graph: Graph, node: int) -> None:
    """To what the last roll or answer has led to. Rolls that come to the same thing share a link."""
    fork, at = graph.path[graph.depth - 1], graph.pending_count
    if fork.is_chance:
        at = fork.first_pending
        while at < graph.pending_count and graph.pending[at] != node:
            at += 1
    graph.is_full |= at == _MOST_PENDING - 1
    graph.pending_chances[at] = fork.chance + (graph.pending_chances[at] if at < graph.pending_count else 0.0)
    graph.pending[at], graph.pending_count = node, max(graph.pending_count, at + 1 - graph.is_full)


@kernel
def _close(graph: Graph) -> None:
    """The last fork, when all its ways have been played."""
    graph.depth -= 1
    fork = graph.path[graph.depth]
    count = graph.pending_count - fork.first_pending
    graph.is_full |= graph.links_used + count > _MOST_LINKS
    if fork.node >= 0 and not graph.is_full:
        graph.first_link[fork.node], graph.link_count[fork.node] = graph.links_used, count
        for at in range(fork.first_pending, graph.pending_count):
            graph.links[graph.links_used], graph.chances[graph.links_used] = (
                graph.pending[at],
                graph.pending_chances[at],
            )
            graph.links_used += 1
        graph.pending_count = fork.first_pending
        if graph.depth:
            _link(graph, fork.node)


@subroutine
def _branch(graph: Graph, turn_of: int, count: int, key: int) -> int:
    fork, before = graph.path[graph.depth], graph.path[max(graph.depth - 1, 0)]
    graph.is_full |= graph.depth == _DEEPEST - 1
    if graph.depth == graph.known_depth:
        fork.is_chance, fork.count, fork.taken, graph.known_depth = turn_of == _CHANCE, count, 0, graph.depth + 1
        if graph.depth and fork.is_chance and before.is_chance:
            fork.node, fork.chance, fork.first_pending = -1, before.chance / count, before.first_pending
        else:
            fork.node = _new_node(graph) if graph.depth else graph.start_node
            fork.chance, fork.first_pending, graph.turn_of[fork.node] = 1 / count, graph.pending_count, turn_of
        if key:
            at = _slot_of(graph, key)
            graph.keys[at], graph.found[at] = key, fork.node
    graph.depth += 1
    return STOPPED if graph.is_full else fork.taken


@kernel
def _decision_key(start_key: int, view: View) -> int:
    """The first of a step, with no roll before it, is its position's own node."""
    return scramble(start_key + view.trail) if view.trail else start_key


def _decide(view_address: int, graph_address: int, count: int) -> int:
    graph, view = record_at(Graph, graph_address), record_at(View, view_address)
    turn_of = _FIRST_SEATS if is_partner(view, 0, view.me) else _SECOND_SEATS
    return _branch(graph, turn_of, count, _decision_key(graph.start_key, view))


def _roll(view_address: int, stream: int, bound: int) -> int:
    return _branch(record_at(Graph, state_of(record_at(View, view_address)).lookahead_at), _CHANCE, bound, 0)


@kernel
def _value_at_the_end(view: View) -> float:
    rival = 0
    while rival < view.players and is_partner(view, 0, rival):
        rival += 1
    if rival == view.players:
        return result_of(view, 0)
    return (result_of(view, 0) - result_of(view, rival) + (not view.plays_for_score)) / 2


@subroutine
def _node_of(graph: Graph, view: View) -> int:
    """A new position waits to be played from."""
    if view.stage == NEW_TURN and not state_of(view).has_start_turn:  # as the next step would, before anything else
        view.turn, view.stage = view.turn + 1, MOVING
    is_over = view.stage == OVER
    value = _value_at_the_end(view) if is_over else 0.0
    key = scramble(int(1024 * value) + 1) if is_over else position_key(view, view)
    at, cells = _slot_of(graph, key), 1 + view.end - ME
    if graph.keys[at] == 0:
        node = _new_node(graph)
        graph.keys[at], graph.found[at], graph.turn_of[node], graph.values[node] = key, node, _END, value
        graph.is_full |= graph.waiting_cells + 2 * cells > len(graph.waiting)
        if not (is_over or graph.is_full):
            graph.waiting[graph.waiting_cells] = node
            copy_position(view, address_of(graph.waiting) + 8 * (graph.waiting_cells + 1), position_of(view))
            graph.waiting_cells += cells
    return graph.found[at]


def _explore(state_address: int, graph_address: int) -> int:
    state, graph = record_at(State, state_address), record_at(Graph, graph_address)
    view = state.seen
    cells = 1 + view.end - ME
    start = address_of(graph.waiting) + 8 * (len(graph.waiting) - cells)
    _node_of(graph, view)
    while graph.waiting_cells and not graph.is_full:
        graph.waiting_cells -= cells
        graph.start_node, graph.known_depth = graph.waiting[graph.waiting_cells], 0
        copy_position(view, start, address_of(graph.waiting) + 8 * (graph.waiting_cells + 1))
        while not graph.is_full:
            copy_position(view, position_of(view), start)
            view.moves, graph.depth, graph.start_key = 0, 0, position_key(view, view)
            require_no_fault(view, call_strategy(view.play_at, address_of(view), 1, 0))
            graph.steps += 1
            graph.is_full |= graph.steps > _MOST_STEPS
            if graph.depth == 0:  # a step with no roll and no choice
                _branch(graph, _CHANCE, 1, 0)
            if not graph.is_full:
                _link(graph, _node_of(graph, view))
            while graph.depth and graph.path[graph.depth - 1].taken == graph.path[graph.depth - 1].count - 1:
                _close(graph)
            if graph.depth == 0:
                break
            graph.path[graph.depth - 1].taken += 1
            graph.known_depth = graph.depth
    return 0


@kernel
def _backed_up(graph: Graph, node: int) -> float:
    first, count, turn_of = graph.first_link[node], graph.link_count[node], graph.turn_of[node]
    value = 0.0 if turn_of == _CHANCE else graph.values[graph.links[first]]
    for link in range(first, first + count):
        other = graph.values[graph.links[link]]
        if turn_of == _CHANCE:
            value += graph.chances[link] * other
        else:
            value = max(value, other) if turn_of == _FIRST_SEATS else min(value, other)
    return value


@record
class _Order:
    nodes: Array = buffer(INT)  # those that can lead back to each other lie together, after all that they lead to
    ends: Array = buffer(LONG)  # of each such group


def _settle(graph_address: int, order_address: int) -> int:
    """Returns how many groups needed more than one sweep."""
    graph, order, first, changed = record_at(Graph, graph_address), record_at(_Order, order_address), 0, 0
    for group in range(len(order.ends)):
        for sweep in range(_MOST_SWEEPS):
            largest = 0.0
            for index in range(order.ends[group] - 1, first - 1, -1):
                node = order.nodes[index]
                if graph.turn_of[node] != _END:
                    value = _backed_up(graph, node)
                    largest, graph.values[node] = max(largest, abs(value - graph.values[node])), value
            if largest < _SETTLED:
                break
            changed += sweep == 0 and largest > 1000 * _SETTLED
        first = order.ends[group]
    return changed


def _choose(view_address: int, player_address: int, count: int) -> int:
    view, player = record_at(View, view_address), record_at(Player, player_address)
    graph = record_at(Graph, player.network)
    at = _slot_of(graph, _decision_key(position_key(view, record_at(View, view.before_at - 8 * ME)), view))
    if graph.keys[at] == 0 or graph.link_count[graph.found[at]] != count:
        raise ValueError("it has met a position that no play from the set-up leads to")
    node, best, level = graph.found[at], 0, 0
    value = _backed_up(graph, node)
    for index in range(count):
        if abs(graph.values[graph.links[graph.first_link[node] + index]] - value) < 1e-9:
            level += 1
            best = index if below(player.stream, level) == 0 else best
    return best


def _refusal(rules: OwnRules, why: str) -> InputError:
    return InputError(f"perfect cannot solve {rules.name}: {why}. Use champion, or search.")


def _new_graph(state: Any) -> Graph:
    graph = Graph()
    graph.turn_of, graph.values = np.zeros(MOST_NODES, np.uint8), np.zeros(MOST_NODES)
    graph.first_link, graph.link_count = np.zeros((2, MOST_NODES), np.int32)
    graph.links, graph.waiting = np.zeros(_MOST_LINKS, np.int32), np.empty(_WAITING_CELLS, np.int64)
    graph.chances, graph.pending, graph.pending_chances = (
        np.zeros(_MOST_LINKS),
        np.zeros(_MOST_PENDING, np.int32),
        np.zeros(_MOST_PENDING),
    )
    graph.keys, graph.found = np.zeros(_TABLE, np.int64), np.zeros(_TABLE, np.int32)
    graph.stand_in.code[0], state.seen.luck_at = (
        compiled(each, "the solver", True).address for each in (_decide, _roll)
    )
    fill(state.referee.player_at, [address_of(graph)] * MAX_PLAYERS)
    state.lookahead_at, state.seen.max_turns = address_of(graph), 1 << 62
    return graph


@functools.lru_cache(maxsize=4)
def solved(rules: OwnRules) -> Graph:
    """Its first node is the game before the set-up. It takes no account of max_turns."""
    from scipy.sparse import csgraph, csr_array

    state = state_for(rules, False)
    if why := state.built.secrets:
        raise _refusal(rules, f"it hides {why}")
    if len(set(state.seen.teams[: rules.players])) > 2:
        raise _refusal(rules, "with more than two players or teams, no one way of playing is best")
    log.info("Solving %s...", rules.name)
    graph = _new_graph(state)
    try:
        compiled(_explore, "the solver").call(address_of(state), address_of(graph))
    except RuntimeError as error:
        raise fault_in_state(state, "a game that perfect looked at") or error from None
    if graph.is_full:
        raise _refusal(rules, f"it has more than {MOST_NODES:,} positions, or a move with too many outcomes")
    graph.waiting = np.zeros(1, np.int64)
    first, counts = (np.ctypeslib.as_array(each)[: graph.nodes] for each in (graph.first_link, graph.link_count))
    by_links = np.argsort(first, kind="stable")
    sources, targets = np.repeat(by_links, counts[by_links]), np.ctypeslib.as_array(graph.links)[: graph.links_used]
    linked = csr_array((np.ones(len(sources), bool), (sources, targets)), (graph.nodes,) * 2)
    groups, order = csgraph.connected_components(linked, connection="strong")[1], _Order()
    order.nodes, order.ends = np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))
    np.ctypeslib.as_array(graph.values)[: graph.nodes][counts > 0] = 0 if state.seen.plays_for_score else 0.5
    # SciPy numbers the groups from the ends of the game back, but does not promise to. So all are gone over again.
    while compiled(_settle, "the solver").call(address_of(graph), address_of(order)):
        pass
    return graph


def install(rules: Any, state: Any, player: Player, strategy: Any) -> object:
    if strategy.barred:
        raise _refusal(rules, "a study of cards or moves bars some of its options")
    graph = solved(rules)
    player.code[0], player.network = compiled(_choose, "the strategy perfect", True).address, address_of(graph)
    return graph
