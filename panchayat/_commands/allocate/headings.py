"""Which of our columns an office's heading plainly means, and which it may mean."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches

from environment.worlds.village.register import cells
from environment.worlds.village.register.entries import CARD, heading_key
from panchayat._commands.allocate.columns import (
    ANNUAL,
    COLUMNS,
    HOUSE_TYPES,
    LAND_KINDS,
    MONTHLY,
    PAST_DAYS,
)

COLUMN_BY_KEY = {heading_key(name): name for name in COLUMNS}

_SAME_WORDS = {
    "": "of the in a per any whether total current present family household hh rs inr rupees "
    "కుటుంబ మొత్తం రూ परिवार पारिवारिक कुल का की के में रु",
    "id": "ఐడి आईडी",
    "no": "number సంఖ్య संख्या",
    "name": "పేరు नाम",
    "income": "earnings ఆదాయం आय",
    "monthly": "month pm నెలవారీ నెలసరి मासिक",
    "annual": "annum yearly year pa వార్షిక సంవత్సర वार्षिक सालाना",
    "members": "member persons people సభ్యులు సభ్యుల सदस्य सदस्यों",
    "land": "landholding holding extent farm భూమి పొలం भूमि जमीन ज़मीन रकबा खेत",
    "acres": "acre ac ఎకరాలు ఎకరాల్లో एकड़",
    "irrigated": "wet wetland మాగాణి सिंचित",
    "dry": "dryland rainfed మెట్ట असिंचित",
    "ration": "రేషన్ राशन",
    "card": "కార్డు कार्ड",
    "type": "category kind రకం प्रकार",
    "house": "ఇల్లు मकान घर",
    "debt": "debts అప్పు कर्ज कर्ज़ ऋण",
    "headed": "head",
    "has": "have having owns own owned",
    "govt": "government ప్రభుత్వ सरकारी",
    "job": "ఉద్యోగం नौकरी",
    "tractor": "ట్రాక్టర్ ट्रैक्टर",
    "widow": "వితంతువు विधवा",
    "days": "దినాలు రోజులు दिन दिवस",
    "mgnrega": "nrega mgnregs nregs mnrega",
}
_USUAL_WORD = {word: usual for usual, words in _SAME_WORDS.items() for word in words.split()}

# For each column: the headings that plainly mean it, in any order of words, and a pattern for
# those that may.
_HEADINGS = {
    "id": ("id", r"\b(id|no|sno|slno|serial|code)\b"),
    "name": ("name, head name, beneficiary name, applicant name", r"\bname\b|^headed$"),
    MONTHLY: ("monthly income", r"\b(income(?! tax)|salary|wages?)\b"),
    ANNUAL: ("annual income", r"\b(income(?! tax)|salary|wages?)\b"),
    "dependents": ("size, members, members no, dependants", r"\b(size|members|depend[ae]nts?)\b"),
    "land_acres": (
        "acres, land acres, has land acres, land area acres, land size acres",
        r"\b(land\w*|acres|acreage|area)\b",
    ),
    "irrigated_acres": ("irrigated acres, irrigated land acres", r"\birrigat"),
    "dry_acres": ("dry acres, dry land acres", r"\bdry"),
    "has_sick_member": ("sick member, has sick member", r"\b(sick\w*|ill|illness|disease)\b"),
    "is_widow_headed": ("widow headed, is widow head, headed by widow", r"\bwidow"),
    "is_elderly_headed": ("elderly headed, is elderly head", r"\b(elder\w*|old|senior|aged)\b"),
    CARD: (
        "ration card, ration card type, card type",
        r"^(?!.*\b(no|id|job|aadhaa?r|credit|pan|voter)\b).*\b(ration|card|bpl|apl|aay)\b",
    ),
    "has_house": (
        "has house, house ownership",
        r"^(?!.*\bhouse no\b).*\b(house|housing|home|(house|home)less|dwelling)\b",
    ),
    "house_type": ("house type, dwelling type", r"\b(kutcha|pucca|roof|house(?! no\b)|dwelling)\b"),
    "rooms": ("rooms", r"\brooms?\b"),
    PAST_DAYS: (
        "days worked this year, work days this year, mgnrega days this year, "
        "mgnrega days worked this year",
        r"(days|\bmgnrega)\b",
    ),
    "debt_amount": (
        "debt, debt amount, outstanding debt, outstanding loan, outstanding loan amount",
        r"\b(debt|loans?|indebted\w*)\b",
    ),
    "max_member_monthly_income": (
        "highest member monthly income, highest earner monthly income",
        r"\b(highest|top|max\w*) (earn|members|income)",
    ),
    "owns_3_or_4_wheeler": (
        "3 4 wheeler, 3 or 4 wheeler, three or four wheeler, has 3 4 wheeler",
        r"\b((3|4|three|four) wheelers?|cars?|tractors?|vehicles?)\b",
    ),
    "kcc_limit": ("kcc limit, kisan credit card limit", r"\b(kcc|kisan credit)\b"),
    "family_govt_job": (
        "govt job, govt employee, has govt job",
        r"\bgovt (job|employ|serv)",
    ),
    "has_registered_enterprise": ("registered enterprise", r"\b(enterprise|business)\b"),
    "family_pays_income_tax": (
        "pays income tax, income tax payer",
        r"\b(income tax|it payer|tax ?payer|assessee|itr\b)|आयकर|income పన్ను",
    ),
    "family_pays_professional_tax": (
        "pays professional tax, professional tax payer",
        r"\bprofession\w* tax",
    ),
    "wants_manual_work": ("wants work, work demanded", r"\b(wants|demand\w*|willing)\b"),
    "has_assured_support": ("assured support", r"\bsupport\b"),
    "is_disabled_headed": ("disabled head", r"\b(disab\w+|handicap\w*|pwd)\b"),
    "is_primitive_tribe": ("primitive tribe, pvtg", r"\b(primitive|pvtg|ptg)\b"),
}

_OTHER_AREAS = (
    r"ha|hec|hect\w*|g[ou]nth?as?|g[nu]?ts?|acres g|cents?|cts|bighas?|biswas?|kanals?|marlas?|"
    r"kath?as?|decimals|sq\w*|గుంట\S*|సెంట్\S*|హెక్టా\S*|हेक्टेयर|बीघा|बिस्वा"
)
_MULTIPLES = r"lakhs?|lacs?|lks?|crores?|cr|thousands?|k|1?000s?|లక్ష\S*|వేల\S*|लाख\S*|हज़?ार\S*"
_OTHER_INCOMES = (
    rf"{_MULTIPLES}|hour\w*|daily|days?|week\w*|fortnight\w*|quarter\w*|half|season\w*|"
    r"capita|percapita|acres|తలసరి|రోజువారీ|व्यक्ति|दैनिक"
)
# Words that show that a column is in another unit than ours, or says the opposite.
_MISLEADING = {
    MONTHLY: f"annual|{_OTHER_INCOMES}",
    "max_member_monthly_income": f"annual|{_OTHER_INCOMES}",
    ANNUAL: f"monthly|{_OTHER_INCOMES}",
    **dict.fromkeys(("debt_amount", "kcc_limit"), _MULTIPLES),
    **dict.fromkeys(("land_acres", *LAND_KINDS), f"{_OTHER_AREAS}|landless"),
    "has_house": "houseless|homeless|no|without|kutcha|needs?",
    "house_type": "no|without|needs?",
    PAST_DAYS: "last|previous|left|remaining|balance",
}

# A heading that is made of these alone shows nothing that a scheme tests.
_HARMLESS = re.compile(
    r"(?>((house|door|h|(ration )?card|a c) (no|id)|job card|(aadhaa?r|voter)( card)?|"
    r"s|sl|sr|sno|slno|serial|row|index|no|id|code|name|surname|headed|father|husband|spouse|"
    r"guardian|beneficiary|applicant|age|dob|birth|gender|sex|caste|sub|social|type|religion|"
    r"address|street|ward|hamlet|habitation|village|gram|gp|panchayat|mandal|block|tehsil|taluka?|"
    r"district|state|pin|pincode|latitude|longitude|phone|mobile|contact|email|uid|bank|account|"
    r"branch|ifsc|date|survey|surveyor|signature|remarks?|notes?|comments?|"
    r"క్రమ|వరుస|గ్రామం|వార్డు|మండలం|జిల్లా|కులం|వయస్సు|ఫోన్|మొబైల్|ఆధార్|చిరునామా|"
    r"क्रम|क्रमांक|क्र|सं|ग्राम|गाँव|गांव|वार्ड|जिला|जाति|आयु|उम्र|फोन|मोबाइल|आधार|पता|टिप्पणी) )+"
)
_FIGURE_OR_TICK = re.compile(r"(?i)(₹|rs\.?|inr|రూ\.?|रु\.?)? ?\.?\d|[✓✔√☑✅]")
_A_HEAD = r"((?<![a-z])(per|each)[ _-]*(family )?|(?<!name)(?<!name )/ ?)(head|person|member)"
_REMARKS = r"remarks?|notes?|comments?|type|टिप्पणी"
_WORK = r"occupation|profession|employ\w*|job|livelihood|designation|వృత్తి|व्यवसाय|पेशा"
# Words, in a heading or a cell, that speak of what a column of ours records.
_SUBJECTS = {
    name: pattern for name, (_, pattern) in _HEADINGS.items() if name not in ("id", "name")
} | {"family_govt_job": rf"(^| )(govt|{_WORK})( |$)"}


def _words(heading: object) -> list[str]:
    text = unicodedata.normalize("NFKC", str(heading))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    text = re.sub(r"\b(no|number)[ ._]+of(?![a-z])|\by(es)? ?(/|or) ?no?\b|['\u2019]s\b", " ", text)
    text = re.sub(r"\bp\. ?([am])\b", r"p\1", text)
    text = re.sub(_A_HEAD, " capita ", text)
    text = re.sub(r"\b(un|non)[ -]?irrigated", "dry", text)
    # Not \W, which would split an Indian word at its vowel signs.
    words = re.split(r"[\s!-/:-@\[-`{-~₹\u2013\u2014]+", text)
    return [usual for word in words if (usual := _USUAL_WORD.get(word, word))]


_PLAIN = {
    frozenset(_words(heading)): name
    for name, (headings, _) in _HEADINGS.items()
    for heading in headings.split(", ")
}


def plainly_means(heading: object) -> str | None:
    return COLUMN_BY_KEY.get(heading_key(heading)) or _PLAIN.get(frozenset(_words(heading)))


def may_mean(heading: object, found: Collection[str]) -> list[str]:
    """The columns that a heading could be, of those that the register was not `found` to have."""
    words = " ".join(_words(heading))
    if _has_word(words, _OTHER_AREAS) and not re.search(r"house|plot", words):
        return ["land_acres"]  # Even beside a column of acres: guntas are often kept apart.
    names = [name for name, (_, pattern) in _HEADINGS.items() if re.search(pattern, words)]
    misspelt = get_close_matches(heading_key(heading), COLUMN_BY_KEY, n=1, cutoff=0.85)
    names += [COLUMN_BY_KEY[key] for key in misspelt]
    if MONTHLY in found or ANNUAL in found:
        found = {*found, MONTHLY, ANNUAL}
    return [name for name in dict.fromkeys(names) if name not in found]


def is_harmless(heading: object) -> bool:
    return heading_key(heading) == "#" or bool(
        _HARMLESS.fullmatch(" ".join([*_words(heading), ""]))
    )


def holds_remarks(heading: object) -> bool:
    return _has_word(" ".join(_words(heading)), _REMARKS)


def subjects(text: object) -> list[str]:
    """The columns of ours that a heading or a cell speaks of, as "Govt teacher" or "RCC" does."""
    typed = str(text)[:200]
    if heading_key(typed) in HOUSE_TYPES:
        return ["house_type"] * (HOUSE_TYPES[heading_key(typed)] != "none")
    words = " ".join(_words(typed))
    names = [name for name, pattern in _SUBJECTS.items() if re.search(pattern, words)]
    return list(LAND_KINDS) if set(names) & set(LAND_KINDS) else names


def may_matter(cell: object) -> bool:
    """Whether a cell is a figure, a yes or no, or speaks of something that a scheme tests."""
    typed = str(cell).strip()[:200]
    with suppress(ValueError):
        cells.flag(typed)
        return True
    return bool(_FIGURE_OR_TICK.match(typed) or subjects(typed))


def would_mislead(heading: object, name: str) -> bool:
    """Whether the heading shows that its cells would be misread as this column's."""
    return name in _MISLEADING and _has_word(" ".join(_words(heading)), _MISLEADING[name])


def _has_word(words: str, pattern: str) -> bool:
    return bool(re.search(f"(^| )({pattern})( |$)", words))
