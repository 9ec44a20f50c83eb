import pytest

from sim import InputError, load_rules


def board(drawn):
    return {"track.map": drawn.replace(" ", "\n"), "rules.players": 1}


def card(**keys):
    return {"cards.x": {"count": 1, **keys}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (board("P... .##. S..."), "no finish line"),
        (board("P... .##. S.>. ..<."), "line 4, column 3: the arrows are mixed"),
        (board("P.>. .##. S.>."), "line 3, column 3: the arrows are split"),
        (board("P... .##. S.>. ...."), "line 4, column 3: the arrows must run from wall to wall"),
        (board("P#.. .##. S.>."), "no circuit"),
        (board("P...#S .##.## S.>.##"), "line 1, column 6: this start is not on the circuit"),
        (board("....#P .##.## S.>.##"), "black-flag.mandatory needs a pit"),
        (board("S" + "." * 64), "limit is 64 by 64"),
        ({"rules.powerups": 8}, "only 30 POWERUPs"),
        ({"rules.players": 7}, "only 6 starts"),
        ({"rules.max_attack_turns": "never"}, 'must be "none" or a whole number'),
        (card(kind="powerup"), "cards.x has no effect"),
        (card(kind="powerup", dv=0), "cards.x has no effect"),
        (card(kind="whammy", dv=-1), "cards.x.dv is an effect that a whammy card can never use"),
        (card(kind="powerup", reroll=True), "can never use"),
        (card(kind="one-shot", defense=2), "can never use"),
        (card(kind="one-shot", cancel=True, dv=1), "cannot share"),
        (card(kind="one-shoot", dv=1), "Did you mean 'one-shot'"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(InputError, match=message):
        load_rules("formula-c", settings)


@pytest.mark.parametrize(
    ("settings", "warns"),
    [
        ({}, False),
        ({"cards.ram-bar.attack": 2}, True),
        ({"cards.ram-bar": {"count": 1, "attack": 5}}, False),
        ({"cards.ram-bar": {"count": 1, "attack": 5}, "rules.attacker_wins_ties": True}, True),
        ({"cards.ram-bar.attack": 2, "rules.attacks": False}, False),
    ],
)
def test_an_attack_that_cannot_lose_is_warned_of(settings, warns, caplog):
    load_rules("formula-c", settings)
    assert ("cannot lose" in caplog.text) == warns


def test_an_effect_that_comes_too_late_is_warned_of(caplog):
    load_rules("formula-c", {"cards.shove.dv": 1})
    assert "cards.shove: dv can change nothing" in caplog.text
