"""How far the learned players behind a verdict can be trusted."""

from collections.abc import Mapping
from typing import Any

from sim.common.words import listed, number, percent
from sim.results.result import Result

_GAIN_THAT_MATTERS, _FAR_FROM_GOOD = 0.005, 0.03


def _of_the_baseline(trust: Mapping[str, Any], for_score: bool) -> str:
    def shown(value: float) -> str:
        return number(value, 3) if for_score else percent(value, 0)

    name, gain = trust["name"], trust["gain"]
    if gain["low"] > 0 and (for_score or gain["value"] > _GAIN_THAT_MATTERS):
        size = number(gain["value"], 3) if for_score else f"{number(100 * gain['value'])} points"
        clauses = [f"its last doubling of training still gained {size}"]
    else:
        clauses = ["its last doubling of training showed no gain"]
    if reply := trust.get("best_reply"):
        result = f"{'scores' if for_score else 'wins'} {shown(reply['value'])}"
        result += " (a draw is half)" if trust["has_draws"] else ""
        than = "against" if reply["low"] > reply["par"] else "no clear gain on"
        clauses.append(f"a player trained only to beat it {result}, {than} an equal share of {shown(reply['par'])}")
    if better := [rival for rival, result in trust["panel"].items() if result["high"] < result["par"]]:
        clauses.append(f"it is weaker than {listed(better)}")
    more = " `champion:effort=4` learns for longer." if name == "champion" and (better or "still" in clauses[0]) else ""
    return f"How far to trust {name}: {'; '.join(clauses)}.{more}"


def weaknesses(result: Result) -> list[str]:
    """In short, and only where the learned player is far enough from good play to put a verdict in doubt."""
    for trust in (each for each in result.trust if "panel" in each):
        if better := [rival for rival, found in trust["panel"].items() if found["high"] < found["par"]]:
            return [f"{trust['name']} is weaker than {listed(better)} here, so better players may find otherwise."]
        reply = trust.get("best_reply")
        if max(reply["low"] - reply["par"] if reply else 0, trust["gain"]["low"]) > _FAR_FROM_GOOD:
            return [f"{trust['name']} has more to learn here. `champion:effort=4` learns for longer."]
    return []


def trust_sentences(result: Result) -> list[str]:
    for_score = result.setup.rules.plays_for_score
    sentences = [_of_the_baseline(each, for_score) for each in result.trust if "panel" in each][:1]
    if unused := list(dict.fromkeys(move for each in result.trust for move in each.get("unused_moves", ()))):
        moves = listed(f"“{move.replace('_', ' ')}”" for move in unused)
        where = (
            ""
            if all(set(unused) <= set(each.get("unused_moves", ())) for each in result.trust)
            else " under some rules"
        )
        sentences.append(
            f"{result.trust[0]['name']} hardly ever takes {moves}{where}: "
            "either that is bad play, or it has not learned to use it."
        )
    return sentences
