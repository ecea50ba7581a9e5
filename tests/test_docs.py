"""The commands and Python examples in the README and docs/, run as they are written.

A block marked `output` is what the block before it prints, with `...` for any text.
"""

import re
import shlex
import subprocess
import sys
from itertools import pairwise

import pytest

from tests.client.stand_in import completion, stand_in
from tests.serving import ROOT, clean_environment, peer_python

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MOST_WORDS = 24_000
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


def examples(page):
    """Each block that runs, and the output that is promised for it."""
    found = BLOCK.findall(page.read_text("utf-8"))
    for (language, code), (following, text) in pairwise([*found, ("", "")]):
        assert following != "output" or language in ("sh", "python"), text
        if language in ("sh", "python"):
            yield language, code, text if following == "output" else None


def fits(promised, printed):
    pattern = ".*".join(map(re.escape, promised.strip().split("...")))
    return bool(re.fullmatch(pattern, printed.strip(), re.DOTALL))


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

    ((_, preset),) = blocks(ROOT / "docs" / "extend.md", "yaml")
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
        for language, code, promised in examples(page):
            done = subprocess.run(
                command_for(language, code),
                cwd=tmp_path,
                env=clean_environment(OPENAI_BASE_URL=model_url),
                capture_output=True,
                text=True,
                timeout=300,
            )
            assert done.returncode == 0, f"{code}\n{done.stdout[-500:]}\n{done.stderr[-2000:]}"
            assert promised is None or fits(promised, done.stdout), f"{code}\n{done.stdout[-2000:]}"


def test_an_output_must_be_as_promised():
    assert fits("Mean: 1.0\n...done", "Mean: 1.0\nall done\n")
    assert not fits("Mean: 1.0", "Mean: 1.05")
    assert not fits("Mean: 1.0", "Warning\nMean: 1.0")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_python_that_prints_shows_what(page):
    for language, code, promised in examples(page):
        assert promised or language != "python" or "print(" not in code, code


def test_the_manual_is_short():
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES) <= MOST_WORDS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert page == PAGES[0] or f"({page.relative_to(ROOT).as_posix()})" in PAGES[0].read_text(
        "utf-8"
    )
