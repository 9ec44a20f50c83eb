"""House rules for tests: written in a line or two, and put into drawn positions."""

import textwrap
from pathlib import Path

import sim
from sim.games.registry import game_named
from sim.house_rules.loading import house_rules_of, with_their_cards

EXAMPLES = Path(__file__).parents[2] / "examples" / "house-rules"


def source(game, declared, body):
    """The body begins on line 4."""
    head = f"from sim.house_rules.{game.replace('-', '_')} import *\n@house_rule({game!r}, {declared})\n"
    return head + "def rule(race, now, params):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"


def written(game, declared, body, name="mine", **settings):
    """Rules with one house rule, from a file."""
    Path(f"{name}.py").write_text(source(game, declared, body))
    return sim.load_rules(game, {f"house_rules.{name}": f"{name}.py", **settings}, warn=False)


def together(game, names, **settings):
    """Shipped rules in this order, on a board that has the symbols of them all."""
    maps = [sim.load_rules(EXAMPLES / game / f"{name}.toml").track.map for name in names]
    cells = zip(sim.load_rules(game).track.map, *maps, strict=True)
    drawn = "".join(next((each for each in here if each != here[0]), here[0]) for here in cells)
    rules = sim.load_rules(game, {f"house_rules.{name}": True for name in names}, warn=False)
    return sim.load_rules(rules, {"track.map": drawn, **settings}, warn=False)


def for_scene(game, sections, cards):
    """The keys `house_rules` and `cards` of a scene's rules. `sections` is a name, or tables by name."""
    sections = {sections: {}} if isinstance(sections, str) else sections
    rules = house_rules_of(game_named(game), sections)
    return {"house_rules": rules, "cards": with_their_cards(cards, rules, game_named(game).schema.house_card)[0]}
