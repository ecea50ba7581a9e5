"""The same citizen in each language."""

# Indian digits are meant.
# ruff: noqa: RUF001

import re
from functools import cache
from itertools import product
from zlib import crc32

import pytest

import panchayat
from environment.core.errors import PanchayatError
from environment.core.policies import shown
from environment.worlds.advisor.generator import HEARSAY
from environment.worlds.advisor.language import (
    SLOT,
    Voice,
    agreeing,
    choose,
    language_codes,
    load_language,
)
from environment.worlds.advisor.policies import submit
from tests.advisor import BOOK
from tests.advisor.figures import TASKS, shortfalls
from tests.playing import start

CODES = language_codes(BOOK.folder)
# Slot -> values that reach each of its forms.
VALUES = {
    "count": [2, 45],
    "year": [45],
    "rupees": [7_500, 1_234_000],
    "daily": [7_500, 9_000],
    "round_sum": [1_000, 1_500, 2_500, 7_500, 48_000, 100_000, 101_000, 150_000, 250_000, 350_000],
    "acres": [0.5, 1, 1.5, 2.5, 3.5, 4.5, 4.9],
    "hectares": [1.24, 2.47, 3.7, 4.9],
    "guntas": [0.5, 4.9],
    "trade": BOOK.form.fields["artisan_trade"].values.valid[1:],
    "funds": [("NPS",), ("EPFO", "ESIC")],
    "daughters": [(0,), (1,), (7,), (0, 12)],
    "schemes": [("PM_KISAN",), tuple(BOOK.schemes)],
    "documents": [("aadhaar",), tuple(BOOK.documents)],
}
VALUES["round_sum"] += [224_000, 1_234_000]


def language(code):
    return load_language(BOOK.folder, code)


@cache
def sample(code, task_id="advisor_hard", split="test", count=60):
    return [start(task_id, seed, split=split, options={"language": code}) for seed in range(count)]


@pytest.fixture(params=CODES)
def code(request):
    return request.param


class TestFiles:
    def test_the_four_languages_are_there(self):
        assert {"en", "hi", "te", "hi-latn"} <= set(CODES)

    def test_a_file_can_say_all_that_english_can(self, code):
        def subjects(table):
            return {(name, e.value, e.context) for name, entries in table.items() for e in entries}

        assert subjects(language(code).facts) == subjects(language("en").facts)
        assert language(code).asides.keys() >= {"own_opening", "closing", "correction", "relative"}
        for name, values in HEARSAY.items():
            assert all(choose(language(code).hearsay[name], value, {}) for value in values)

    def test_every_wording_reads_back_as_its_own_fact(self, code):
        words = language(code)
        persons = (False, True) if words.third_person else (False,)
        for name, entries in words.facts.items():
            for entry, female, third in product(entries, (False, True), persons):
                for wording in entry.choices:
                    unit = next((slot for slot in SLOT.findall(wording) if slot in VALUES), None)
                    for value in VALUES.get(unit, [entry.value]):
                        plural = isinstance(value, tuple) and len(value) > 1
                        text = agreeing(words.voiced(wording, Voice(female, third)), plural)
                        filling = (
                            words.units[unit].write(value) if unit else words.people[0]["male"][0]
                        )
                        said = words.read(SLOT.sub(filling, text) + words.stop)
                        assert said.keys() == {name}, wording
                        assert BOOK.form.fields[name].agrees(said[name], value), wording

    def test_no_aside_or_hearsay_reads_as_a_fact(self, code):
        words = language(code)
        remarks = [text for texts in words.asides.values() for text in texts]
        remarks += [t for entries in words.hearsay.values() for e in entries for t in e.choices]
        for text, female in product(remarks, (False, True)):
            voiced = words.voiced(text, Voice(female, False))
            assert not words.read(SLOT.sub(lambda slot: words.units[slot[1]].write(30), voiced))

    @pytest.mark.parametrize(
        ("code", "amount", "said"),
        [
            ("hi", 150_000, "डेढ़ लाख"),
            ("hi", 7_500, "साढ़े 7 हज़ार"),
            ("hi", 224_000, "2 लाख 24 हज़ार"),
            ("hi-latn", 250_000, "dhai lakh"),
            ("te", 150_000, "లక్షన్నర"),
            ("te", 224_000, "2 లక్షల 24 వేలు"),
            ("en", 224_000, "2.24 lakh"),
        ],
    )
    def test_sums_are_said_as_people_say_them(self, code, amount, said):
        assert language(code).units["round_sum"].write(amount) == said


class TestCases:
    @pytest.mark.parametrize("task_id", TASKS)
    def test_a_seed_is_the_same_case_as_in_version_1(self, code, task_id):
        for seed, episode in enumerate(sample(code, task_id, count=25)):
            released = start(task_id, seed, split="test", task_version=1)
            case, old = episode.state.case, released.state.case
            assert (case.citizen, case.told) == (old.citizen, old.told)

    @pytest.mark.parametrize("task_id", TASKS)
    def test_the_reference_and_the_english_oracle_score_1(self, task_id):
        assert list(shortfalls(task_id, 25)) == []

    def test_a_story_says_the_told_facts_with_no_markup_left(self, code):
        for case in (episode.state.case for episode in sample(code)):
            assert language(code).read(case.story).keys() == case.told, case.story
            assert not re.search(r"[<>~_|/]", case.story)

    @pytest.mark.parametrize("code", ["hi", "te"])
    def test_no_english_is_left_and_digits_are_native_at_times(self, code):
        stories = [episode.state.case.story for episode in sample(code)]
        assert not re.search("[A-Za-z]", "".join(stories))
        native = [story for story in stories if re.search("[०-९౦-౯]", story)]
        assert 0 < len(native) < len(stories) / 2

    def test_a_hindi_verb_has_the_speakers_gender(self):
        said = {"female": "", "male": ""}
        for case in (episode.state.case for episode in sample("hi")):
            said[case.citizen.facts["gender"]] += case.story
        endings = {who: set(re.findall("(?:कर|कमा|बेच)(ता|ती) हूँ", said[who])) for who in said}
        assert endings == {"female": {"ती"}, "male": {"ता"}}

    def test_some_wordings_are_kept_out_of_training(self, code):
        kept = language(code).voiced(language(code).asides["closing"][-1], Voice(False, False))[1:]
        assert any(kept in episode.state.case.story for episode in sample(code))
        assert not any(kept in e.state.case.story for e in sample(code, split="train"))

    def test_the_view_says_its_language(self, code):
        assert sample(code)[0].observation()["language"] == code

    def test_an_unknown_language_is_refused(self):
        with pytest.raises(PanchayatError, match="Unknown language 'hindi'"):
            start("advisor_easy", options={"language": "hindi"})


class TestAnswersInKind:
    @pytest.mark.parametrize(
        ("name", "typed", "clean"),
        [
            ("age", "४५", 45),
            ("age", "౪౫ ఏళ్లు", 45),
            ("age", "45 saal", 45),
            ("is_bpl", "हाँ", True),
            ("is_bpl", "जी नहीं।", False),
            ("is_bpl", "అవును", True),
            ("is_bpl", "లేదు", False),
            ("is_bpl", "Nahi", False),
            ("annual_family_income", "१,२०,००० रुपये", 120_000),
            ("annual_family_income", "१.२ लाख", 120_000),
            ("annual_family_income", "डेढ़ लाख", 150_000),
            ("annual_family_income", "डेढ़ लाख रुपये", 150_000),
            ("annual_family_income", "2 లక్షల 24 వేలు", 224_000),
            ("annual_family_income", "२ लाख ५१ हजार", 251_000),
            ("annual_family_income", "1 లక్ష 20 వేలు", 120_000),
            ("annual_family_income", "లక్ష ఇరవై వేల రూపాయలు", 120_000),
            ("annual_family_income", "₹2लाख, 51हज़ार 5 सौ", 251_500),
            ("annual_family_income", "Rs. 2 lacs and 51,000/-", 251_000),
            ("annual_family_income", "1 crore 20 lakh", 12_000_000),
            ("annual_family_income", "दो लाख पचास हजार रुपए", 250_000),
            ("annual_family_income", "सवा लाख", 125_000),
            ("annual_family_income", "paune do lakh", 175_000),
            ("monthly_income", "రూ. ౭,౫౦౦", 7_500),
            ("monthly_income", "8 ह\u095bार", 8_000),
            ("dry_acres", "२.५ एकड़", 2.5),
            ("dry_acres", "ढाई एकड़", 2.5),
            ("area", "गाँव", "rural"),
            ("daughter_ages", ["७ साल", "౩"], [3, 7]),
            ("documents_held", ["राशन कार्ड"], ["ration_card"]),
        ],
    )
    def test_a_value_reads_as_the_clean_one(self, name, typed, clean):
        seen = shown(start("advisor_easy").step(submit({name: typed})))
        assert (seen.submitted_profile, seen.error) == ({name: clean}, None)

    @pytest.mark.parametrize(
        ("name", "typed"),
        [
            ("is_bpl", "शायद"),
            ("is_bpl", "हाँ नहीं"),
            ("is_bpl", "ek"),
            ("dry_acres", "2 हेक्टेयर"),
            ("dry_acres", "2 0.5"),
            ("age", "२,५"),
            ("monthly_income", "2 लाख 50"),
            ("monthly_income", "2 लाख 3 लाख"),
            ("monthly_income", "20 हज़ार 1 लाख"),
            ("monthly_income", "2 lakh thousand"),
            ("monthly_income", "2-3 लाख"),
            ("monthly_income", "-2 लाख"),
            ("monthly_income", "2,5 लाख"),
            ("monthly_income", "लाख"),
        ],
    )
    def test_an_unclear_value_is_refused_as_it_was_typed(self, name, typed):
        seen = shown(start("advisor_easy").step(submit({name: typed})))
        assert not seen.submitted_profile
        assert typed in seen.error

    def test_version_1_reads_values_as_it_did(self):
        seen = shown(start("advisor_easy", task_version=1).step(submit({"is_bpl": "हाँ"})))
        assert "not true or false" in seen.error

    @pytest.mark.parametrize("typed", ["२ लाख ५१ हजार", "1 లక్ష 20 వేలు", "2 lakh 51 thousand"])
    def test_version_2_refuses_the_amounts_that_it_refused(self, typed):
        first = start("advisor_easy", task_version=2)
        assert "not a number" in first.step(submit({"monthly_income": typed})).error

    @pytest.mark.parametrize("version", [None, 2])
    def test_any_amount_that_a_story_gives_can_be_typed_back(self, code, version):
        translate = start("advisor_easy", task_version=version).rules.translate
        for unit in ("round_sum", "acres", "rupees"):
            for amount in VALUES[unit]:
                typed = language(code).units[unit].write(amount)
                assert BOOK.form.fields["dry_acres"].read(typed, translate) == amount, typed

    def test_the_words_that_values_are_read_by_are_as_released(self):
        """A change would rescore stored episodes, so it needs a new version of the tasks."""
        files = [BOOK.read(f"languages/{code}") for code in ("en", "hi", "hi-latn", "te")]
        tables = [
            file.get(key) for file in files for key in ("measures", "glossary", "numbers", "words")
        ]
        assert crc32(repr(tables).encode()) == 2_335_274_790

    def test_eligibility_reads_them_too(self):
        assert panchayat.eligibility({"age": "६४", "is_bpl": "हाँ"})["IGNOAPS"].status == "eligible"


@pytest.mark.parametrize(
    ("code", "faults"),
    {
        "en": ["looking for labour", "second thoughts", "that needs correcting", "a washerman"],
        "hi": [
            "दस्तख़त नहीं कर सकता",
            "उसे ठीक कर",
            "वाले के <rupees>",
            "के <rupees> पेंशन",
            "दिहाड़ी में",
            "मेरी फ़ाइल में",
            "किराये से ही",
            "<rupees> पड़ते हैं",
            "मेरे अलावा घर के एक",
            "मेरे अलावा घर में एक",
        ],
        "hi-latn": [
            "sign nahi kar sakta",
            "usko correct",
            "ke <rupees> pension",
            "dihadi mein",
            "meri file mein",
            "kiraye se hi",
            "<rupees> padte hain",
            "mere alawa ghar ke ek",
            "mere alawa ghar mein ek",
            "site mein",
        ],
        "te": ["<rupees> చొప్పున", "గదుల ఇల్లు", "అది సరిచేయండి", "స్లాబ్ ఇల్లు", "మనిషి ఈ మధ్య ఎవరూ"],
    }.items(),
)
def test_errors_that_a_review_found_stay_mended(code, faults):
    text = (BOOK.folder / "languages" / f"{code}.yaml").read_text(encoding="utf-8")
    assert [fault for fault in faults if fault in text] == []


def test_one_year_is_singular_in_telugu():
    assert language("te").units["daughters"].write((1,)) == "ఏడాది వయసున్న కూతురు"


class TestStoriesRingTrue:
    def test_a_widow_says_that_the_earner_who_died_was_her_husband(self):
        narrator = next(e.state.case.narrator for e in sample("en") if e.state.case.narrator.female)
        assert "husband" in narrator.answer("earner_died_at_age", 52, {"is_widow": True})
        assert "husband" not in narrator.answer("earner_died_at_age", 52, {})

    def test_a_name_fits_the_category_that_is_told(self):
        def names(told):
            narrators = (episode.state.case.narrator for episode in sample("en"))
            return " ".join(narrator.answer("gender", "male", told) for narrator in narrators)

        assert re.search("Akbar|Imran|Kareem|Rafiq", names({"social_category": "OBC"}))
        assert not re.search("Akbar|Imran|Kareem|Rafiq", names({"social_category": "SC"}))

    def test_nobody_misstates_their_age_by_more_than_a_birthday(self, code):
        for case in (episode.state.case for episode in sample(code)):
            at_first = language(code).read(case.story.rpartition(": ")[0])
            assert case.citizen.facts["age"] - at_first.get("age", case.citizen.facts["age"]) in (
                0,
                1,
            )

    def test_a_letter_does_not_correct_what_was_said(self):
        reports = [
            story
            for story in (episode.state.case.story for episode in sample("en"))
            if story.startswith(tuple(language("en").asides["other_opening"]))
        ]
        assert reports
        assert not re.search("said before|No, wait|Sorry|I got", " ".join(reports))

    def test_a_tenant_of_a_pucca_house_speaks_of_rent(self):
        def is_tenant(case):
            facts = case.citizen.facts
            return facts["house_type"] == "pucca" and not facts["owns_pucca_house_anywhere"]

        cases = [episode.state.case for episode in sample("en", "advisor_medium", count=200)]
        tenants = [case for case in cases if is_tenant(case) and "house_type" in case.told]
        assert {"owns_pucca_house_anywhere" in case.told for case in tenants} == {True, False}
        for case in tenants:
            assert re.search("rent|landlord", case.answer("owns_pucca_house_anywhere"))
            # If it is withheld, the story must not give it away.
            speaks_of_rent = re.search(r"\b(rent|tenants)\b", case.story)
            assert bool(speaks_of_rent) == ("owns_pucca_house_anywhere" in case.told)

    def test_the_briefing_says_what_counts_as_told(self):
        assert "merely follows" in shown(start("advisor_easy")).message
