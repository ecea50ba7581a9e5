"""Real ration cards, colours, and a user's own ladder."""

import pytest

from environment.core.errors import PanchayatError
from environment.core.policies import shown
from environment.worlds.village.register.entries import read_entries
from tests.playing import as_sent, start, trajectory


def register(*cards):
    """The first family is the neediest."""
    return [
        {"id": f"h{n}", "monthly_income": 400 * n, "dependents": 1, "current_ration_card": card}
        for n, card in enumerate(cards)
    ]


def playing(*held, **options):
    return start("medium", options={"register": register(*held), **options})


def rungs(episode):
    seen = shown(episode)
    return [seen.ration_cards.index(family.current_ration_card) for family in seen.families]


@pytest.mark.parametrize(
    ("rung", "spellings"),
    [
        (0, ["No ration card", "NIL", "none", "కార్డు లేదు"]),
        (1, ["APL", "a.p.l.", "Above Poverty Line (APL)", "Non-Priority", "Pink (APL)"]),
        (2, ["PHH", "bpl card", "FSC", "Food Security Card", "Priority House Holds (PHH)"]),
        (
            2,
            [
                "BPL/PHH",
                "White - FSC",
                "State Food Security Scheme (SFSS)",
                "Below the poverty line",
            ],
        ),
        (3, ["AAY", "Antyodaya Anna Yojana (AAY)", "antodaya", "AFSC", "అంత్యోదయ కార్డు"]),
        (1, ["एपीएल", "White - Non-Priority"]),
        (2, ["PHH-BPL", "ఆహార భద్రతా కార్డు", "बीपीएल राशन कार्ड"]),
        (3, ["Anthyodaya Anna Yojana", "Antyodhaya", "Antyoday", "अंत्योदय"]),
    ],
)
def test_real_cards_are_read_in_their_usual_spellings(rung, spellings):
    assert rungs(playing("APL", *spellings)) == [1] + [rung] * len(spellings)


def test_antyodaya_is_the_top_and_the_agent_is_told_in_the_registers_words():
    episode = playing("AAY", "FSC", "FSC", "BPL", "", ration_upgrades=1)
    assert "(none < APL < FSC < AAY)" in shown(episode).message
    assert 'shown as "AAY"' in shown(episode).message
    wasted = episode.step({"ration_upgrade_allocation": ["h0"]})
    assert "has the top card (AAY): h0" in shown(wasted).message
    end = trajectory(episode, "reference")[-1].final_grade()
    assert (end.total, end.breakdown["families"]["ration_upgrade"]) == (1, [0, 1, 0, 0, 0])


def test_colours_keep_their_order_with_a_warning():
    colours = playing("pink", "white", "none")
    assert rungs(colours) == [3, 1, 0]
    assert "ration_cards" not in colours.observation()
    assert "better-off" in shown(colours).message
    for unwarned in [
        playing("none", "none"),
        playing("none", "nil"),
        playing("pink", cards=["none", "pink", "white"]),
    ]:
        assert "better-off" not in shown(unwarned).message


@pytest.mark.parametrize(
    ("cards", "held", "places"),
    [
        (
            ["none", "pink", "white=FSC", "AAY"],
            ["Pink card", "PHH", "Antyodaya", "nil"],
            [1, 2, 3, 0],
        ),
        (["0", "1", "2", "3", "4", "5"], [5, 3.0, "0"], [5, 3, 0]),
        (["BPL", "PHH"], ["phh", "B.P.L."], [1, 0]),
    ],
)
def test_an_own_ladder_is_played_and_replayed(cards, held, places):
    episode = playing(*held, cards=cards)
    assert rungs(episode) == places
    assert shown(start(**as_sent(episode.replay()))) == shown(episode)
    assert trajectory(episode, "reference")[-1].final_grade().total == 1


@pytest.mark.parametrize(
    ("held", "cards", "cause"),
    [
        (["white", "AAY"], None, "mix colours.*'white'.*'AAY'.*--cards"),
        (["FSC"], ["BPL", "PHH"], "'FSC' should be a card on your ladder: BPL, PHH"),
        (["APL-BPL"], None, "'APL-BPL' should be none, APL"),
        (["AAY"], ["AAY"], "2 to 10 cards"),
        (["AAY"], ["AAY", "a.a.y"], "twice"),
        (["AAY"], ["a|b", "AAY"], "can't be the name"),
        (["AAY"], ["", "AAY"], "can't be the name"),
        (["AAY"], "none,AAY", "valid list"),
    ],
)
def test_cards_that_have_no_clear_place_are_refused(held, cards, cause):
    with pytest.raises(PanchayatError, match=cause):
        playing(*held, cards=cards)


def test_a_repeated_bad_value_is_reported_once_with_its_count():
    with pytest.raises(ValueError, match="gold") as refusal:
        read_entries(enumerate(register(*["gold"] * 30, "AAY", "tin"), 1))
    gold, tin = str(refusal.value).splitlines()
    assert gold.endswith("This is so in 30 rows: 1, 2, 3, 4, 5 and 25 more.")
    assert tin.startswith("Row 32, column current_ration_card: 'tin' should be")
