"""A setting that is misspelt is never passed over in silence."""

import os

import pytest

from api.settings import Settings
from environment.core.errors import PanchayatError
from tests.serving import ROOT, run_python


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load(dot_env="", **variables):
        (tmp_path / ".env").write_text(dot_env)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(os, "environ", variables)
        return Settings.load.__wrapped__(Settings)

    return load


def test_the_example_holds_the_defaults_and_no_unknown_name(load, caplog):
    assert load((ROOT / ".env.example").read_text()) == Settings()
    assert not caplog.messages


def test_a_server_that_was_meant_to_have_a_token_does_not_start(tmp_path):
    done = run_python("-m", "panchayat", "serve", "--port=0", cwd=tmp_path, PANCHAYAT_TOKEN="abc")
    assert done.returncode != 0
    assert "Nearest valid: PANCHAYAT_API_TOKEN" in done.stderr
    assert "abc" not in done.stderr


@pytest.mark.parametrize(
    "name",
    ["APITOKEN", "API_TOEKN", "TOEKN", "API_KEY", "AUTH", "PASSWORD", "SECRET", "SEAL", "SAEL_KYE"],
)
def test_nor_with_any_name_that_may_be_meant_for_a_secret(load, name):
    with pytest.raises(PanchayatError, match=f"Unknown setting PANCHAYAT_{name}"):
        load(f"PANCHAYAT_{name}=abc")


@pytest.mark.parametrize("line", ["PANCHAYAT_API_TOKEN: abc", "PANCHAYAT-API-TOKEN=abc"])
def test_nor_with_a_line_that_would_be_skipped(load, line):
    with pytest.raises(PanchayatError, match="write PANCHAYAT_API_TOKEN as") as refused:
        load(f"# Mine.\n\n{line}\n")
    assert "abc" not in refused.value.detail


def test_nor_with_a_token_from_a_variable_that_is_not_set(load):
    line = "PANCHAYAT_API_TOKEN=${MINE}"
    assert load(line, MINE="a-b").api_token.get_secret_value() == "a-b"
    with pytest.raises(PanchayatError, match="a variable that is not set"):
        load(line)


@pytest.mark.parametrize(
    ("name", "nearest"),
    [("MAX_SESSION", "MAX_SESSIONS"), ("REDIS_URL", "STORE_URL"), ("PORT", "SECOND_PORT")],
)
def test_another_unknown_name_is_reported(load, caplog, name, nearest):
    assert load(**{f"PANCHAYAT_{name}": "5"}) == Settings()
    assert caplog.messages == [
        f"Unknown setting PANCHAYAT_{name}. Nearest valid: PANCHAYAT_{nearest}."
    ]


@pytest.mark.parametrize("service", ["PANCHAYAT", "PANCHAYAT_API", "PANCHAYAT_AUTH"])
def test_the_names_that_kubernetes_and_compose_use_are_let_be(load, caplog, service):
    added = {
        "SERVICE_HOST": "10.0.0.11",
        "SERVICE_PORT": "7860",
        "SERVICE_PORT_HTTP": "7860",
        "PORT": "tcp://10.0.0.11:7860",
        "PORT_7860_TCP": "tcp://10.0.0.11:7860",
        "PORT_7860_TCP_PORT": "7860",
    }
    variables = {f"{service}_{name}": value for name, value in added.items()}
    assert load("PANCHAYAT_ADDRESS=127.0.0.1", **variables) == Settings()
    assert not caplog.messages
