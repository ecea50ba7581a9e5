"""The worlds that come with the package, at every version, and the reader of replies."""

from collections.abc import Iterable

from environment.core.registry import CACHE_BYTES, Registry
from environment.core.seal import Seal
from environment.core.world import World
from environment.migrations import advisor, grants, permits, village
from environment.replies.reader import read_reply
from environment.worlds.musters.tasks import MUSTERS

# The first is the default.
WORLDS = (
    village.ALL_VERSIONS,
    advisor.ALL_VERSIONS,
    permits.ALL_VERSIONS,
    grants.ALL_VERSIONS,
    MUSTERS,
)


def registry_of(
    worlds: Iterable[World] = WORLDS, seal: Seal | None = None, cache_bytes: int = CACHE_BYTES
) -> Registry:
    return Registry(worlds, read_reply, seal, cache_bytes)
