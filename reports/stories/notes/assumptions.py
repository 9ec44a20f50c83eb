"""What a result rests on: the rules, the players and the number of games."""

from collections.abc import Iterable, Mapping

from reports.games.registry import cards_in_words
from reports.words import lower_first
from sim.common.words import counted, listed
from sim.engine.schema import PLAYERS, Rules
from sim.games.registry import race_of
from sim.matches.strategy import Entrant
from sim.results.kinds import ByStyleAndCount, CardEffects, Changes, Checkup, Sweep, Training, Tuning
from sim.results.result import R, Result
from sim.rules.differences import differences, provenance
from sim.rules.draft import card_model
from sim.rules.loading import original_of
from strategies.catalogue import players_of

_STOPPED = (
    "Each question got games until its answer was clear, or more could hardly make it so. The ranges allow for that. "
    "-n plays a fixed number of games."
)


def _parts(result: R) -> list[R]:
    return [style for each in result.by_players or [result] for style in each.each_style]


def games_text(result: Result) -> str:
    parts = _parts(result.by_players[0] if result.by_players else result)
    # In a study of changes the styles share the games for skill, so no sum would be true.
    sizes = [part.games_each if isinstance(part, Changes) else part.game_count for part in parts]
    is_only_ranked = isinstance(result, CardEffects) and result.removed.empty
    each = " under each set of rules" if isinstance(result, Changes) and not is_only_ranked else ""
    each += " to measure it" if isinstance(result, Training) else ""
    games = counted(sizes[0], "game") + (f" of {result.planned_games:,} planned" if result.planned_games else "")
    games = f"up to {games}" if result.stops_early and isinstance(result, Changes) else games
    if len(set(sizes)) == 1:
        return games + (" for each style" if len(parts) > 1 else "") + each
    others = (
        f"{sizes[1]:,} for each other style" if len(set(sizes[1:])) == 1 else f"{sum(sizes[1:]):,} for the other styles"
    )
    return f"{games} for {parts[0].style} and {others}{each and ',' + each}"


def _players_text(result: Result) -> str:
    counts_vary = PLAYERS in result.varied or result.by_players or isinstance(result, ByStyleAndCount)
    return "" if counts_vary else f", {counted(result.setup.players, 'player')}"


def subtitle(result: Result) -> str:
    parts = _parts(result)
    unfinished = sum(each.unfinished for each in parts) if len(parts) > 1 else result.unfinished
    return f"{games_text(result)}, {unfinished:,} unfinished{_players_text(result)}, seed {result.seed}"


def rules_named(rules: Rules) -> str:
    """Its name, which alone would not show a change made with --set."""
    original = original_of(rules)
    changes = differences(original, rules) if rules.name == original.name else []
    changed = "; ".join(changes) if len(changes) < 3 else f"{len(changes)} changes"
    name = f"{rules.name} with {changed}" if changes else rules.name
    return f"{name} (reconstructed)" if "reconstruction" in provenance(rules) else name


def signature(result: Result, games: str = "", who: str = "") -> str:
    """For a chart, which may travel alone."""
    names = result.style_names if isinstance(result, ByStyleAndCount) else [each.style for each in result.styles]
    if len(names) > 1 or isinstance(result, ByStyleAndCount):
        beside = f"{listed(result.setup.names[:-1])} and " if len(result.setup.names) > 1 else ""
        who = who or f"{beside}the style{'s' if len(names) > 1 else ''} {listed(names)}"
    played = f"Played by {who or listed(result.setup.names)}: {games or games_text(result)}"
    return f"{played}. {rules_named(result.setup.rules)}{_players_text(result)}."


def explained(rules: Rules, changes: Iterable[str], meanings: Mapping[str, str] | None = None) -> list[str]:
    """Lines such as "rules.laps: 3 → 2", each with what its key means, by `meanings` or else by the rules."""
    lines = []
    for line in changes:
        section, _, key = line.partition(":")[0].partition(".")
        rule = rules.house_rules.get(key) if section == "house_rules" else None
        about = rules.about(key) if section == "rules" else rule.declared.about if rule else ""
        about = (meanings or {}).get(line.partition(":")[0], about)
        lines.append(f"{line} ({about.removesuffix('.')})." if about else f"{line}.")
    return lines


def rules_tried(result: Result) -> dict[str, list[str]]:
    """What each variant changes, fully enough to play it."""
    rules, tried = result.setup.rules, {}
    abouts = {f"house_rules.{rule['name']}": rule["about"] for rule in result.house_rules}
    for variant in result.variants:
        new = result.cards_added.get(variant["name"], {})
        cards = {name: card_model(result.setup.game)(**keys) for name, keys in new.items()}
        in_words = cards_in_words(rules.model_copy(update={"cards": cards}))
        own = {f"cards.{name}": f"{new[name]['count']} of them. {words}" for name, words in in_words.items()}
        tried[variant["name"]] = explained(rules, variant["changes"], abouts | own)
    return tried


def _rules_assumed(result: Result) -> str:
    rules, varied = result.setup.rules, result.varied
    changes = differences(original_of(rules), rules)
    if isinstance(result, Sweep):  # Its points overrule these.
        changes = [line for line in changes if line.partition(":")[0] not in varied]
    original = f"the rules of {rules.game}" if result.setup.game.own_text else "the built-in rules"
    if isinstance(result, Changes | Checkup):
        return f"The baseline is {original}" + (f", changed in: {'; '.join(changes)}." if changes else ".")
    beside = " beside what is varied" if any(not key.startswith("strategy.") for key in varied) else ""
    if changes:
        return f"Changed from {original}{beside}: {'; '.join(changes)}."
    return f"These are {original}{beside}." if result.setup.game.own_text else f"No house rule is in force{beside}."


def own_changes(result: Result) -> list[str]:
    """A sentence, if --set has changed rules that still go by the game's name."""
    rules, original = result.setup.rules, original_of(result.setup.rules)
    return [_rules_assumed(result)] if rules.name == original.name and differences(original, rules) else []


def _entrants(result: Result) -> dict[str, Entrant]:
    entrants = [entrant for each in (result, *result.styles) for entrant in each.setup.entrants]
    entrants += [Entrant(**entrant) for entrant in result.entrants]
    return {entrant.label: entrant for entrant in entrants}


def strategies_met(result: Result) -> dict[str, str]:
    """How each one plays."""
    abouts = {label: each.about for label, each in _entrants(result).items() if each.about}
    return {label: lower_first(about).removesuffix(".").replace("`", "") for label, about in abouts.items()}


def settings_of_strategies(result: Result) -> dict[str, str]:
    settings = {}
    for index, (label, entrant) in enumerate(_entrants(result).items()):
        varied = result.varied if index == 0 else ()
        values = [
            f"{key} is varied" if f"strategy.{key}" in varied else f"{key} = {value:.4g}"
            for key, value in entrant.values.items()
        ]
        if values:
            settings[label] = ("as given, " if index == 0 and isinstance(result, Tuning) else "") + ", ".join(values)
    return settings


def baseline_rests_on(result: Result) -> str:
    """Whose board and deck it is, and which parts the game is without."""
    game = race_of(result.setup.rules)
    if game.own_text:
        return "Left out, as a game of your own does not say it: who leads."
    parts = {"who leads": game.progress, "the board": game.board, "the cards": game.cards}
    missing = [name for name, part in parts.items() if not part]
    missing += [] if players_of(result.setup.rules).expert else ["written strategies"]
    left_out = f"Left out, as this game does not have them: {listed(missing)}." if missing else ""
    return f"{provenance(result.setup.rules)} {left_out}".strip()


def rests_on(result: Result) -> str:
    """A variant may have another board or deck."""
    is_other = any(line.startswith(("cards", "track")) for each in result.variants for line in each["changes"])
    is_other = is_other and not result.setup.game.own_text
    return f"Before the change, {lower_first(baseline_rests_on(result))}" if is_other else baseline_rests_on(result)


def assumptions(result: Result) -> list[str]:
    game = result.setup.game
    others = [text for text, part in (("another board", game.board), ("another deck", game.cards)) if part]
    return [
        rests_on(result),
        _rules_assumed(result),
        *(f"{rule['name']}: {rule['about'] or 'No description.'}" for rule in result.house_rules),
        *(f"{label}: {entrant.about or 'No description.'}" for label, entrant in _entrants(result).items()),
        *([_STOPPED] if result.stops_early else []),
        "The players are programs. Each range covers the luck of the deal and nothing else: "
        f"{listed([*others, 'human players'], 'or')} may give other results.",
    ]
