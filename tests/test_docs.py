"""The commands and Python examples in the README and docs/, run as they are written."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.client.stand_in import completion, stand_in
from tests.serving import ROOT, clean_environment, peer_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SHIMS = f"""
python() {{ {shlex.quote(sys.executable)} "$@"; }}
panchayat() {{ python -m panchayat "$@"; }}
curl() {{ command curl --fail-with-body "$@"; }}
"""
# Commands that this test leaves out, by how they begin.
RUN_ELSEWHERE = (
    *("make ", "pip install", "pytest "),  # .ci/run
    *("uvicorn ", "panchayat serve"),  # tests/client
    "panchayat check  ",  # tests/test_contract.py runs the same checks on every task.
    *("python examples/ray_rollouts.py", "python examples/grants_cpsat.py"),  # Slow tests.
    *("inspect ", "panchayat check --task tanker_summer"),  # tests/peers and .ci/installs
    *("vf-eval ", "python examples/train_numpy.py"),  # tests/peers and tests/training
)
NEED_DOCKER_OR_A_MODEL = (
    *("docker ", "transformers serve", "python examples/trl_grpo.py"),
    "python examples/train_small_model.py",
    "OPENAI_API_KEY=none OPENAI_BASE_URL",
)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(language, code) for language, code in found if language in languages]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.stem
)
@pytest.mark.slow
def test_the_examples_run(page, server, tmp_path):
    for name in ("baseline.py", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "my_tasks").mkdir()
    ((_, office),) = blocks(ROOT / "docs" / "permits.md", "yaml")
    (tmp_path / "my_tasks" / "tea_stall.yaml").write_text(office, "utf-8")

    ((_, preset),) = blocks(ROOT / "docs" / "worlds.md", "yaml")
    (tmp_path / "my_tasks" / "hamlet.yaml").write_text(preset, "utf-8")

    def command_for(language, code):
        code = code.replace("localhost:7860", f"127.0.0.1:{server.port}")
        if module := re.match(r"# (\w+\.py), for: (.*)", code):
            (tmp_path / module[1]).write_text(code, "utf-8")
            language, code = "sh", module[2]
        if language == "python":
            return [
                peer_python("openenv") if "from openenv" in code else sys.executable,
                "-c",
                code,
            ]
        lines = code.replace("\\\n", "").splitlines()
        kept = [
            line for line in lines if not line.startswith(RUN_ELSEWHERE + NEED_DOCKER_OR_A_MODEL)
        ]
        return ["bash", "-ec", SHIMS + "\n".join(kept)]

    with stand_in(lambda _: completion('{"finalize": true}')) as (model_url, _):
        for language, code in blocks(page, "sh", "python"):
            done = subprocess.run(
                command_for(language, code),
                cwd=tmp_path,
                env=clean_environment(OPENAI_BASE_URL=model_url),
                capture_output=True,
                text=True,
                timeout=300,
            )
            assert done.returncode == 0, f"{code}\n{done.stdout[-500:]}\n{done.stderr[-2000:]}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")
