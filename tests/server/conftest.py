from contextlib import ExitStack, contextmanager

import pytest

from tests.serving import redis, serving


@pytest.fixture(scope="module", params=["memory", "redis"])
def serving_with_store(request, tmp_path_factory):
    @contextmanager
    def serve(**settings):
        with ExitStack() as stack:
            if request.param == "redis":
                store = stack.enter_context(redis(tmp_path_factory.mktemp("redis")))
                settings["store_url"] = store.url
            yield stack.enter_context(serving(**settings))

    return serve
