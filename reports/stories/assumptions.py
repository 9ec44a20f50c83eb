"""What a result rests on: the rules, the players and the number of games."""

from collections.abc import Iterable, Mapping

from reports.games.registry import cards_in_words
from reports.words import lower_first
from sim.common.words import counted, listed
from sim.engine.schema import Rules
from sim.matches.strategy import Entrant
from sim.rules.differences import differences, provenance
from sim.rules.draft import card_model
from sim.rules.loading import built_in_rules
from sim.runs.result import Result
from sim.studies.tools.varying import PLAYERS


def _parts(result: Result) -> list[Result]:
    return [style for each in result.by_players or [result] for style in each.styles or [each]]


def games_text(result: Result) -> str:
    facts, parts = result.facts, _parts(result.by_players[0] if result.by_players else result)
    if result.kind in ("compare", "cards", "balance"):  # The styles share the games for skill, so no sum would be true.
        sizes, each = [part.facts["games_each"] for part in parts], " under each set of rules"
    else:
        sizes, each = [part.facts["games"] for part in parts], " to measure it" if result.kind == "train" else ""
    games = counted(sizes[0], "game") + (f" of {facts['planned_games']:,} planned" if "planned_games" in facts else "")
    if len(set(sizes)) == 1:
        return games + (" for each style" if len(parts) > 1 else "") + each
    others = (
        f"{sizes[1]:,} for each other style" if len(set(sizes[1:])) == 1 else f"{sum(sizes[1:]):,} for the other styles"
    )
    return f"{games} for {parts[0].facts['name']} and {others}{each and ',' + each}"


def _players_text(result: Result) -> str:
    counts_vary = PLAYERS in result.facts.get("keys", ()) or result.by_players or result.kind in ("checkup", "habits")
    return "" if counts_vary else f", {counted(result.setup.players, 'player')}"


def subtitle(result: Result) -> str:
    parts = _parts(result)
    unfinished = sum(each.facts["unfinished"] for each in parts) if len(parts) > 1 else result.facts["unfinished"]
    return f"{games_text(result)}, {unfinished:,} unfinished{_players_text(result)}, seed {result.seed}"


def rules_named(rules: Rules) -> str:
    """Its name, which alone would not show a change made with --set."""
    original = built_in_rules(rules.game)
    changes = differences(original, rules) * (rules.name == original.name)
    changed = (
        f" with {'; '.join(changes)}" if 0 < len(changes) < 3 else (f" with {len(changes)} changes" if changes else "")
    )
    return rules.name + changed + (" (reconstructed)" if "reconstruction" in provenance(rules) else "")


def signature(result: Result, games: str = "", who: str = "") -> str:
    """For a chart, which may travel alone."""
    names = result.facts.get("style_names") or [each.facts["name"] for each in result.styles]
    if len(names) > 1 or "style_names" in result.facts:
        beside = f"{listed(result.setup.names[:-1])} and " if len(result.setup.names) > 1 else ""
        who = who or f"{beside}the style{'s' * (len(names) > 1)} {listed(names)}"
    played = f"Played by {who or listed(result.setup.names)}: {games or games_text(result)}"
    return f"{played}. {rules_named(result.setup.rules)}{_players_text(result)}."


def explained(rules: Rules, changes: Iterable[str], meanings: Mapping[str, str] | None = None) -> list[str]:
    """Lines such as "rules.laps: 3 → 2", each with what its key means, by `meanings` or else by the rules."""
    lines = []
    for line in changes:
        section, _, key = line.partition(":")[0].partition(".")
        field = type(rules.house).model_fields.get(key) if section == "rules" else None
        rule = rules.house_rules.get(key) if section == "house_rules" else None
        about = field.description if field else rule.declared.about if rule else ""
        about = (meanings or {}).get(line.partition(":")[0], about)
        lines.append(f"{line} ({about.removesuffix('.')})." if about else f"{line}.")
    return lines


def rules_tried(result: Result) -> dict[str, list[str]]:
    """What each variant changes, fully enough to play it."""
    rules, tried = result.setup.rules, {}
    abouts = {f"house_rules.{rule['name']}": rule["about"] for rule in result.facts.get("house_rules", ())}
    for variant in result.facts.get("variants", ()):
        new = result.drawing.get("cards_added", {}).get(variant["name"], {})
        added = rules.model_copy(
            update={"cards": {name: card_model(result.setup.game)(**keys) for name, keys in new.items()}}
        )
        own = abouts | {
            f"cards.{name}": f"{new[name]['count']} of them. {words}" for name, words in cards_in_words(added).items()
        }
        tried[variant["name"]] = explained(rules, variant["changes"], own)
    return tried


def _rules_assumed(result: Result) -> str:
    rules, varied = result.setup.rules, result.facts.get("keys", ())
    changes = differences(built_in_rules(rules.game), rules)
    if result.kind == "sweep":  # Its points overrule these.
        changes = [line for line in changes if line.partition(":")[0] not in varied]
    if result.kind in ("compare", "cards", "balance", "checkup"):
        return "The baseline is the built-in rules" + (f", changed in: {'; '.join(changes)}." if changes else ".")
    beside = " beside what is varied" if any(not key.startswith("strategy.") for key in varied) else ""
    return (
        f"Changed from the built-in rules{beside}: {'; '.join(changes)}."
        if changes
        else f"No house rule is in force{beside}."
    )


def own_changes(result: Result) -> list[str]:
    """A sentence, if --set has changed rules that still go by the game's name."""
    rules, original = result.setup.rules, built_in_rules(result.setup.rules.game)
    return [_rules_assumed(result)] if rules.name == original.name and differences(original, rules) else []


def _entrants(result: Result) -> dict[str, Entrant]:
    entrants = [entrant for each in (result, *result.styles) for entrant in each.setup.entrants]
    entrants += [Entrant(**entrant) for entrant in result.facts.get("entrants", ())]
    return {entrant.label: entrant for entrant in entrants}


def strategies_met(result: Result) -> dict[str, str]:
    """How each one plays."""
    return {
        label: lower_first(each.about).removesuffix(".").replace("`", "")
        for label, each in _entrants(result).items()
        if each.about
    }


def settings_of_strategies(result: Result) -> dict[str, str]:
    settings = {}
    for index, (label, entrant) in enumerate(_entrants(result).items()):
        values = [
            f"{key} is varied"
            if index == 0 and f"strategy.{key}" in result.facts.get("keys", ())
            else f"{key} = {value:.4g}"
            for key, value in entrant.values.items()
        ]
        if values:
            settings[label] = ("as given, " if index == 0 and result.kind == "tune" else "") + ", ".join(values)
    return settings


def rests_on(result: Result) -> str:
    """Whose board and deck it is. A variant may have others."""
    changes = [line for variant in result.facts.get("variants", ()) for line in variant["changes"]]
    sentence = provenance(result.setup.rules)
    if any(line.startswith(("cards", "track")) for line in changes):
        return f"Before the change, {lower_first(sentence)}"
    return sentence


def assumptions(result: Result) -> list[str]:
    return [
        rests_on(result),
        _rules_assumed(result),
        *(f"{rule['name']}: {rule['about'] or 'No description.'}" for rule in result.facts.get("house_rules", ())),
        *(f"{label}: {entrant.about or 'No description.'}" for label, entrant in _entrants(result).items()),
        "The players are programs. Each range covers the luck of the deal and nothing else: "
        "another board, another deck or human players may give other results.",
    ]
