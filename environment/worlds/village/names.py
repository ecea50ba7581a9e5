"""Names of people and places. They are drawn apart from the traits and say nothing about need."""

import numpy as np

from environment.core.streams import Stream
from environment.worlds.village.need import Flags

# Telangana's districts, without Hyderabad, which has no villages.
DISTRICTS = (
    "Adilabad", "Bhadradri Kothagudem", "Hanumakonda", "Jagtial", "Jangaon",
    "Jayashankar Bhupalpally", "Jogulamba Gadwal", "Kamareddy", "Karimnagar", "Khammam",
    "Kumuram Bheem Asifabad", "Mahabubabad", "Mahabubnagar", "Mancherial", "Medak",
    "Medchal-Malkajgiri", "Mulugu", "Nagarkurnool", "Nalgonda", "Narayanpet", "Nirmal",
    "Nizamabad", "Peddapalli", "Rajanna Sircilla", "Ranga Reddy", "Sangareddy", "Siddipet",
    "Suryapet", "Vikarabad", "Wanaparthy", "Warangal", "Yadadri Bhuvanagiri",
)  # fmt: skip
_VILLAGE_STEMS = (
    "Anantha", "Bhima", "Chandra", "Chinta", "Dharma", "Ganga", "Gopala", "Konda", "Kotha",
    "Laxmi", "Linga", "Malla", "Marri", "Naga", "Narsa", "Pedda", "Rama", "Ranga", "Thimma",
    "Venkata",
)  # fmt: skip
_VILLAGE_ENDINGS = ("palli", "puram", "pet", "gudem", "varam", "padu", "giri", "kunta")

_WOMEN = (
    "Anitha", "Bhagya", "Jyothi", "Kamala", "Kavitha", "Lakshmi", "Lalitha", "Manjula", "Narsamma",
    "Padma", "Pochamma", "Radha", "Renuka", "Saritha", "Shantha", "Sujatha", "Swaroopa", "Uma",
    "Vijaya", "Yellamma",
)  # fmt: skip
_MEN = (
    "Anjaiah", "Balraj", "Bikshapathi", "Chandu", "Gopal", "Komuraiah", "Krishna", "Lingam",
    "Mahesh", "Mallesh", "Nagaraju", "Narsimha", "Rajaiah", "Ramulu", "Ravi", "Sailu", "Shankar",
    "Srinivas", "Venkatesh", "Yadagiri",
)  # fmt: skip
_SURNAMES = (
    "Banoth", "Bathula", "Bhukya", "Boya", "Chary", "Dasari", "Gaddam", "Goud", "Gundu", "Jadi",
    "Kommu", "Korra", "Madavi", "Manda", "Mudiraj", "Naik", "Netha", "Rao", "Reddy", "Sharma",
    "Soyam", "Thota", "Yadav",
)  # fmt: skip
_MUSLIM_WOMEN = ("Ayesha", "Fatima", "Haseena", "Nasreen", "Rehana", "Salma", "Shabana", "Zareena")
_MUSLIM_MEN = ("Abdul", "Akbar", "Imran", "Kareem", "Mahboob", "Rafiq", "Saleem", "Yakub")
_MUSLIM_SURNAMES = ("Khan", "Qureshi", "Shaik", "Syed")


def _full_names(telugu: tuple[str, ...], muslim: tuple[str, ...]) -> tuple[str, ...]:
    return (
        *(f"{given} {surname}" for given in telugu for surname in _SURNAMES),
        *(f"{given} {surname}" for given in muslim for surname in _MUSLIM_SURNAMES),
    )


_NAMES_BY_SEX = np.array(
    [_full_names(_MEN, _MUSLIM_MEN), _full_names(_WOMEN, _MUSLIM_WOMEN)], object
)
_OTHER_WOMEN_HEADS = 0.065  # With the widows, 18.6% of heads are women.


def village_name(stream: Stream) -> str:
    return stream.choice(_VILLAGE_STEMS) + stream.choice(_VILLAGE_ENDINGS)


def family_names(stream: Stream, is_widow_headed: Flags) -> list[str]:
    draws = stream.uniform(2, len(is_widow_headed))
    is_woman = is_widow_headed | (draws[0] < _OTHER_WOMEN_HEADS)
    places = (draws[1] * _NAMES_BY_SEX.shape[1]).astype(np.intp)
    names: list[str] = _NAMES_BY_SEX[is_woman.astype(np.intp), places].tolist()
    return names
