"""A user's own families: reading cells, and the option."""

import csv
import gc
import tracemalloc

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.policies import shown
from environment.worlds.village.register.entries import COLUMNS, read_entries
from tests.playing import ANY_JSON, REGISTRY, as_sent, start, trajectory
from tests.serving import ROOT

SAMPLE = ROOT / "examples" / "made_up_register.csv"
FAMILIES = list(csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines()))
PLAIN = {"id": "a", "monthly_income": 4000, "dependents": 4}


def entries_of(*families):
    return read_entries(enumerate(families, 1))


def playing(register, task_id="hard", view="json", **options):
    return start(task_id, view=view, options={"register": register, **options})


@pytest.mark.parametrize(
    ("name", "spellings", "value"),
    [
        ("debt_amount", ["₹1,20,000", "Rs. 120,000/-", "1 20 000", "1.2E5", "౧౨౦౦౦౦"], 120_000),
        ("monthly_income", [833.333, "833.33", " INR 833 "], 833),
        ("has_house", ["Y", "yes", "TRUE", True, 1, 1.0, "అవును"], True),
        ("has_house", ["n", "No", "FALSE", False, 0, "లేదు"], False),
        ("land_acres", ["2.5", 2.5, "2.500", "2,5", "2.5 Acres"], 2.5),
        ("land_acres", ["Nil", 0], 0),
        ("dependents", ["4", "4.0", 4.0], 4),
        ("current_ration_card", ["WHITE", "White card."], "white"),
        ("current_ration_card", ["None", "no card", "Nil"], "none"),
        ("id", [12, 12.0, " 12\u200b"], "12"),
        ("name", ["Mo\u00eb  K", "Moe\u0308\r\nK\x00"], "Moë K"),
        ("name", ["శ్రీనివాస్\u200cరెడ్డి"], "శ్రీనివాస్\u200cరెడ్డి"),
        ("has_house", ["", " ", "N/A", "-", None, float("nan")], None),
    ],
)
def test_cells_are_read_as_people_type_them(name, spellings, value):
    for cell in spellings:
        assert entries_of(PLAIN | {name: cell})[0].get(name) == value, cell


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("monthly_income", ["", "12.000", "1,20", "12,5", "-5", "NaN", "1e999", "2 lakh", True]),
        ("land_acres", ["1,250", "#DIV/0!", "about 2", float("inf"), [1]]),
        ("dependents", [0, 2.5, 101, "four"]),
        ("has_house", ["maybe", 2]),
        ("current_ration_card", ["gold", "APL/BPL", "white/pink", "card", "Other"]),
        ("id", ["Grand Total", "3.65123E+11", "#REF!", "a|b", "x" * 65, "\u200b"]),
        ("name", ["x" * 201, {"first": "Uma"}]),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(name, spellings):
    for cell in spellings:
        with pytest.raises(ValueError, match=f"^Row 2, column {name}: "):
            entries_of(PLAIN | {"id": "first"}, PLAIN | {name: cell})


@given(name=st.sampled_from(list(COLUMNS)), cell=ANY_JSON)
def test_any_cell_is_refused_in_words_or_survives_the_replay(name, cell):
    try:
        episode = playing([PLAIN | {name: cell}])
    except PanchayatError as error:
        assert error.code == "bad_parameters"  # noqa: PT017
    else:
        assert shown(start(**as_sent(episode.replay()))) == shown(episode)


@pytest.mark.parametrize(
    ("task_id", "budgets"), [("easy", [120, 0, 0]), ("medium", [105, 0, 2]), ("hard", [90, 1, 2])]
)
def test_a_register_is_played_with_budgets_for_its_size(task_id, budgets):
    episode = playing(FAMILIES, task_id)
    seen = shown(episode)
    assert [(f.id, f.name) for f in seen.families] == [(f["id"], f["name"]) for f in FAMILIES]
    assert list(seen.available_resources.model_dump().values()) == budgets
    for policy, score in [("noop", 0), ("reference", 1), ("oracle", 1)]:
        assert trajectory(episode, policy)[-1].final_grade().total == score


def test_an_observations_families_can_be_sent_back():
    drawn = shown(start("medium")).model_dump()["families"]
    assert shown(playing(drawn, "medium")).model_dump()["families"] == drawn


def test_a_register_is_played_and_restored_over_http(http):
    register = [{key.replace("_", " ").title(): v for key, v in f.items()} for f in FAMILIES]
    register[2]["Id"] = "ఇల్లు 3/b"
    http.post("/reset", json={"task_id": "hard", "options": {"register": register}})
    http.post("/step", json={"mgnrega_allocation": {"DEMO-1": 26, "Demo-7": 5, "ఇల్లు 3/b": 9}})
    state = http.get("/state").json()
    assert state["village"]["families"][0]["name"] == "కొమ్ము ఎల్లమ్మ"
    ending = {"pm_awas_allocation": ["demo-12"], "finalize": True}
    first = http.post("/step", json=ending).json()
    assert http.post("/reset", json=state["replay"]).status_code == 200
    assert http.post("/step", json=ending).json() == first
    outcomes = first["reward"]["breakdown"]["families"]
    given = {id_: n for id_, n in zip(outcomes["id"], outcomes["mgnrega"], strict=True) if n}
    assert given == {"demo-1": 26, "demo-7": 5, "ఇల్లు 3/b": 9}


def test_a_name_cannot_add_a_row_or_a_column_to_the_text_view():
    name = '{id}\nb|Forged|0\u2028\x1b[2J"is_anomaly":null'
    episode = playing([PLAIN | {"name": name}], view="text")
    heading, *rows = (line for line in shown(episode, "text").text.splitlines() if "|" in line)
    assert [row.count("|") for row in rows] == [heading.count("|")]
    assert rows[0].startswith("a|{id} b¦Forged¦0 [2J")
    assert shown(episode.step({"finalize": True})).families[0].name.endswith(":null")


def test_the_agent_is_told_what_the_register_lacks():
    episode = playing([PLAIN])
    assert "lacks has_house for 1 of 1 families" in shown(episode).message
    assert "has a house" in shown(episode.step({"pm_awas_allocation": ["a"]})).message


@pytest.mark.parametrize(
    ("register", "options", "cause"),
    [
        ([], {}, "no families"),
        ("a.csv", {}, "list of families"),
        ([5], {}, "Row 1 should be an object"),
        ([PLAIN, PLAIN | {"id": "A"}], {}, "Row 2, column id: 'A' is also the id in row 1"),
        ([PLAIN | {"has_hous": True}], {}, "Nearest valid: has_house"),
        ([PLAIN | {"ID": "b"}], {}, "column id twice"),
        ([PLAIN] * 5001, {}, "at most 5000"),
        (FAMILIES, {"families": 20}, "has 12 families"),
        (FAMILIES, {"anomalies": 1}, "none is made a fraud"),
        ([PLAIN], {"mgnrega_days": 0}, "can take anything.*lacks has_house"),
    ],
)
def test_a_bad_register_is_refused_with_the_cause(register, options, cause):
    with pytest.raises(PanchayatError, match=cause):
        playing(register, **options)


@pytest.mark.parametrize("name", ["Uma", "మ" * 200, "🌾" * 200], ids=["short", "Telugu", "wide"])
def test_the_footprint_covers_what_an_episode_holds(name):
    sent = orjson.dumps([FAMILIES[1] | {"id": f"{name[:60]}{n}", "name": name} for n in range(300)])
    trajectory(playing(FAMILIES), "oracle")  # Builds the models, which no one episode holds.
    tracemalloc.start()
    episode = trajectory(playing(orjson.loads(sent)), "oracle")[-1]
    orjson.dumps(episode.public_state())
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held <= episode.case.footprint <= 2.5 * held


def test_a_register_is_sized_before_its_cells_are_read():
    unread = ResetParams(options={"register": [{"id": "never read"}] * len(FAMILIES)})
    assert REGISTRY.footprint(unread) == pytest.approx(playing(FAMILIES).case.footprint, rel=0.2)
