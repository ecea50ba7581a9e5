"""Names as Telangana's registers write them: the house name first, and spelt as each clerk likes.

No two given or house names start with the same three letters, and no spelling changes those. The
detectors link people by them.
"""

from environment.worlds.musters.dice import Dice

HAMLETS = (
    "Kothapalli", "Peddathanda", "Ramapur", "Gollagudem", "Chintakunta", "Malkapur", "Bandapalli",
    "Lingapur",
)  # fmt: skip
HOUSES = (
    "Akula", "Banoth", "Bathula", "Bhukya", "Bollam", "Boya", "Burra", "Cheruku", "Chinthala",
    "Dasari", "Dharavath", "Dudala", "Erra", "Gaddam", "Golla", "Gorre", "Gugulothu", "Gundu",
    "Jadi", "Jinka", "Kandula", "Katta", "Kolla", "Korra", "Kotha", "Kummari", "Kunta", "Lavudya",
    "Medi", "Mekala", "Mothe", "Mudavath", "Nalla", "Nelluri", "Nunavath", "Orsu", "Palle",
    "Pasula", "Pittala", "Puli", "Sabavath", "Sirigiri", "Soyam", "Talari", "Thota", "Uppari",
    "Vadde", "Vemula", "Vankudoth", "Yata",
)  # fmt: skip
WOMEN = (
    "Anitha", "Aruna", "Bhagyamma", "Buchamma", "Devamma", "Eshwaramma", "Gangamma", "Gowramma",
    "Hymavathi", "Indiramma", "Jayamma", "Jyothi", "Kamalamma", "Kavitha", "Lachamma", "Lalitha",
    "Mamatha", "Manjula", "Neelamma", "Nirmala", "Padmamma", "Parvathi", "Pochamma", "Pushpa",
    "Radhamma", "Renuka", "Rukkamma", "Saritha", "Savithri", "Shobha", "Sujatha", "Sunitha",
    "Swaroopa", "Tulasamma", "Umarani", "Vasantha", "Vijaya", "Yellamma",
)  # fmt: skip
MEN = (
    "Anjaiah", "Ashok", "Balaiah", "Bheemaiah", "Bikshapathi", "Chandraiah", "Durgaiah", "Gopal",
    "Hanumanthu", "Ilaiah", "Jangaiah", "Kishtaiah", "Komuraiah", "Krishna", "Lingaiah", "Mahesh",
    "Mallaiah", "Muthaiah", "Nagaraju", "Narsaiah", "Odelu", "Pentaiah", "Prabhakar", "Rajaiah",
    "Ramulu", "Ravinder", "Sailu", "Sammaiah", "Sathaiah", "Shankar", "Sreenu", "Sudhakar",
    "Suresh", "Thirupathi", "Venkataiah", "Veeraiah", "Yadagiri",
)  # fmt: skip
_SPELLINGS = (
    ("iah", "yya"), ("mma", "vva"), ("th", "t"), ("sh", "s"), ("oo", "u"), ("ee", "i"),
    ("ll", "l"), ("lu", "loo"), ("ul", "ool"), ("ar", "er"), ("al", "aal"), ("ya", "yya"),
)  # fmt: skip
KEPT_LETTERS = 3


def given_name(dice: Dice, is_woman: bool) -> str:
    return dice.choice(WOMEN if is_woman else MEN)


def respelt(dice: Dice, name: str) -> str:
    start, rest = name[:KEPT_LETTERS], name[KEPT_LETTERS:]
    others = [start + rest.replace(usual, other) for usual, other in _SPELLINGS if usual in rest]
    return dice.choice(others) if others else name


def as_another_office_writes(dice: Dice, house: str, given: str) -> str:
    if dice.chance(0.6):
        given = respelt(dice, given)
    house = dice.choice((house, house, respelt(dice, house), f"{house[0]}."))
    return f"{given} {house}" if dice.chance(0.25) else f"{house} {given}"
