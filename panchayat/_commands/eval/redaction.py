"""Keeping secrets out of run files and messages, which are made to be shared."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

_SECRET_NAME = re.compile("(key|token|secret|password|authorization)$", re.IGNORECASE)
# A shorter one is a dummy, such as "x", and hiding it would garble a message.
_SHORTEST_SECRET = 5


def without_keys(value: Any, name: str = "") -> Any:
    """Some gateways take a key in the request's body."""
    if isinstance(value, dict):
        return {key: without_keys(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [without_keys(item, name) for item in value]
    return "***" if isinstance(value, str) and _SECRET_NAME.search(name) else value


def keys_in(value: Any, name: str = "") -> Iterator[str]:
    """What `without_keys` hides."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from keys_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from keys_in(item, name)
    elif without_keys(value, name) == "***":
        yield value


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """An endpoint's error may repeat what it was sent, as it is or escaped."""
    forms = {
        form
        for given in secrets
        if len(secret := given.removeprefix("Bearer ")) >= _SHORTEST_SECRET
        for form in (secret, json.dumps(secret)[1:-1], quote(secret), quote_plus(secret))
    }
    for form in sorted(forms, key=len, reverse=True):  # One may hold another.
        text = text.replace(form, "***")
    return text
