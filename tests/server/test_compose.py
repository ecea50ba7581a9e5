"""deploy/, as far as it runs with no Docker engine."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from api.settings import Settings
from tests.server.proxy import nginx
from tests.serving import (
    ROOT,
    clean_environment,
    program,
    running,
    serving,
    wait_until,
)

NAMES = {f"PANCHAYAT_{name.upper()}" for name in Settings.model_fields}


@pytest.fixture
def services(tmp_path):
    """What Compose itself makes of the documented command, in a copy of the repository."""
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")

    def config(**shell):
        done = subprocess.run(
            [program("docker-compose"), "-f", "deploy/compose.yaml", "config", "--format", "json"],
            cwd=tmp_path,
            env=clean_environment(**shell),
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    return config


def test_every_setting_in_the_root_env_file_reaches_both_servers(services, tmp_path):
    given = {name: f"value-of-{name}" for name in NAMES - {"PANCHAYAT_SECOND_PORT"}}
    given |= dict.fromkeys(["PANCHAYAT_TOKEN", "PANCHAYAT_API_KEY", "PANCHAYAT_AUTH_TOKEN"], "slip")
    others = {"OPENAI_API_KEY": "secret", "PANCHAYAT_ADDRESS": "127.0.0.2"}
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in (given | others).items()))
    found = services(PANCHAYAT_SESSION_TTL=9)
    for server in (found["server1"], found["server2"]):
        assert server["environment"] == given | {
            "FORWARDED_ALLOW_IPS": "*",
            "PANCHAYAT_STORE_URL": "redis://redis:6379",
            "PANCHAYAT_TASK_DIR": "/tasks",
            "PANCHAYAT_SESSION_TTL": "9",
        }
        assert server["volumes"][0]["source"] == str(tmp_path / given["PANCHAYAT_TASK_DIR"])
        assert server["build"]["context"] == str(tmp_path)
    assert found["nginx"]["ports"][0]["host_ip"] == "127.0.0.2"
    assert found["nginx"]["volumes"][0]["source"] == str(tmp_path / "deploy" / "nginx.conf")


def test_with_no_env_file_the_defaults_hold_and_the_port_is_local(services):
    found = services()
    assert {name for name, value in found["server1"]["environment"].items() if value} == {
        "FORWARDED_ALLOW_IPS",
        "PANCHAYAT_STORE_URL",
    }
    assert found["nginx"]["ports"][0]["host_ip"] == "127.0.0.1"


def test_every_setting_is_in_the_example_and_in_the_docs():
    for path in (".env.example", "docs/deploy.md"):
        assert set(re.findall(r"PANCHAYAT_\w+", (ROOT / path).read_text())) >= NAMES


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_nginx_finds_a_server_that_comes_back_at_a_new_address(tmp_path):
    address = "127.0.0.1"
    with serving() as old, nginx(tmp_path, [old.port] * 2, lambda: address) as front:
        old.process.terminate()
        old.process.wait()
        address = "127.0.0.2"
        command = [sys.executable, "-m", "panchayat", "serve", "--host", address]
        with running([*command, "--port", old.port], old.port, host=address), front.http() as http:
            wait_until(lambda: http.get("/health").is_success)
            assert http.post("/reset", headers={"Origin": front.url}).is_success
