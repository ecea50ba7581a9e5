import json
import sys
from contextlib import ExitStack

import pytest
from typer.testing import CliRunner

from panchayat._commands.cli import app
from tests.client.stand_in import stand_in
from tests.serving import clean_environment


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No `.env` or key of the developer's is read, and no policy stays imported."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", clean_environment())
    monkeypatch.setattr("sys.path", list(sys.path))
    yield
    sys.modules.pop("mine", None)


@pytest.fixture
def cli():
    """Runs `panchayat` in this process, which saves starting Python each time."""
    return lambda words, *more: CliRunner().invoke(
        app, [*words.split(), *map(str, more)], catch_exceptions=False
    )


@pytest.fixture
def figures(cli):
    return lambda flags, *more: json.loads(cli(f"eval --json {flags}", *more).stdout)["tasks"]


@pytest.fixture
def endpoint(monkeypatch):
    """Starts a stand-in model that answers `answer(request body)`, and returns its requests."""
    with ExitStack() as stack:

        def start(answer, login=""):
            url, requests = stack.enter_context(stand_in(lambda received: answer(received.json())))
            monkeypatch.setenv("OPENAI_BASE_URL", url.replace("//", f"//{login}"))
            monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
            return requests

        yield start
