"""Looking for a word that the generator has left as a mark on its answer.

A twin is made from a finished case, so it keeps any such mark. This looks across many cases
instead, for a word that never fails to tell a yes of `Rules.secrets` from a no.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from environment.core.episode import Episode
from panchayat._commands.check.subject import Subject, as_sent, require

_SEEDS = range(120)
# Enough cases are read once they hold this many secrets.
_SECRETS = 4_000
_WORD = re.compile(r"[^\s\"'.,;:|()\[\]{}]+")
# A word must tell at least so many answers, so that it can't have done it by luck.
_FEWEST = 12
_LUCK = 1e-9


class _Opening(NamedTuple):
    secrets: Mapping[str, bool]
    # The lines of the text view, and the objects and strings of the JSON view, each as its words.
    passages: Sequence[Sequence[str]]


def no_telltale_word(subject: Subject) -> None:
    if subject.task.same_for_every_seed or not subject.rules.secrets(subject.start().state):
        return
    openings: list[_Opening] = []
    for seed in _SEEDS:
        if sum(len(opening.secrets) for opening in openings) < _SECRETS:
            openings.append(_opening(subject.start(seed)))
    for word in _words_beside_yeses_alone(openings):
        require(False, f"The word {word!r} stands beside an id only when its secret is yes")
    for word, id_ in _words_that_decide(openings):
        require(False, f"The word {word!r} in the opening always tells the secret of {id_}")


def _opening(first: Episode) -> _Opening:
    passages = [
        *first.text(whole=True).splitlines(),
        *_passages(as_sent(first.observation("json"))),
    ]
    return _Opening(first.rules.secrets(first.state), list(map(_WORD.findall, passages)))


def _passages(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.splitlines()
    elif isinstance(value, list):
        for item in value:
            yield from _passages(item)
    elif isinstance(value, dict):
        plain = {name: item for name, item in value.items() if not isinstance(item, dict | list)}
        yield " ".join(
            item if isinstance(item, str) else f"{name}={item}" for name, item in plain.items()
        )
        yield from _passages([item for name, item in value.items() if name not in plain])


def _words_beside_yeses_alone(openings: Sequence[_Opening]) -> Iterator[str]:
    """As when each fraud's name has a mark in it."""
    answers: Counter[bool] = Counter()
    beside: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for secrets, passages in openings:
        answers.update(secrets.values())
        near: defaultdict[str, set[str]] = defaultdict(set)
        for words in passages:
            if len(ids := secrets.keys() & words) == 1:
                near[ids.pop()].update(words)
        for id_, found in near.items():
            for word in found - {id_}:
                beside[word][secrets[id_]] += 1
    share_of_yeses = answers[True] / answers.total()
    for word, count in sorted(beside.items()):
        if not count[False] and count[True] >= _FEWEST and share_of_yeses ** count[True] < _LUCK:
            yield word


def _words_that_decide(openings: Sequence[_Opening]) -> Iterator[tuple[str, str]]:
    """As when the story ends with the right schemes: a word is said more often for every yes."""
    counts = [Counter(word for words in each.passages for word in words) for each in openings]
    for id_ in openings[0].secrets:
        yeses, noes = (
            [
                count
                for count, each in zip(counts, openings, strict=True)
                if each.secrets.get(id_) is answer
            ]
            for answer in (True, False)
        )
        if min(len(yeses), len(noes)) < _FEWEST:
            continue
        for word in yeses[0]:
            fewest = min(count[word] for count in yeses)
            if fewest and all(count[word] < fewest for count in noes):
                yield word, id_
