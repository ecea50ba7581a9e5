"""The version of a task that comes from a file."""

from hashlib import blake2b

import orjson


def version_of(content: object) -> int:
    """A hash, so that a changed file can't replay the episodes of the old one."""
    encoded = orjson.dumps(content, default=list, option=orjson.OPT_SORT_KEYS)
    return int.from_bytes(blake2b(encoded, digest_size=6).digest())
