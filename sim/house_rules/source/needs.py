"""What a game must provide for the verbs that its house rules use. A game without them plays and is stored as ever."""

import ast
import functools

from sim.engine.schema import Rules
from sim.house_rules.source.declaration import declared_in

SHARING = frozenset({"share_win", "declare_draw"})
PLACING = frozenset({"give_place"})
SHOWING = frozenset({"show_card", "show_hand", "open_hand"})
VISITING = frozenset({"must_visit"})


@functools.lru_cache(maxsize=256)
def verbs_in(source: str) -> frozenset[str]:
    """A verb may be imported under another name, and a function of the rule's own may have a verb's."""
    nodes = list(ast.walk(ast.parse(source)))
    renamed = {node.name for node in nodes if isinstance(node, ast.alias) and node.asname}
    return (declared_in(source).calls | renamed) - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


def uses(rules: Rules, verbs: frozenset[str]) -> bool:
    """Whether a rule in force uses any of them."""
    return any(verbs & verbs_in(rule.source) for rule in rules.in_force.values())
