import signal
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.serving import serving

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A run in the background ignores Ctrl-C, and so would the commands that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def session_id():
    return str(uuid.uuid4())


@pytest.fixture
def http(server, session_id):
    """A client with a session of its own."""
    with server.http(session_id) as client:
        yield client
