"""`eval` and `baseline.py` against a real server on loopback: `transformers serve`, on the CPU."""

import json

import pytest

from tests.serving import ROOT, free_port, peer_python, run_python, running

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Three turns, with the shortest opening.
SHORT = "format: 1\nbased_on: easy\noptions: {level: 0}\n"


def test_a_small_model_is_scored_on_both_apis_and_its_lack_of_tools_is_found(tmp_path):
    port = free_port()
    serve = [peer_python("torch").with_name("transformers"), "serve", "--device=cpu"]
    serve += ["--dtype=float32", "--host=127.0.0.1", f"--port={port}"]
    flags = [f"--model={MODEL}", f"--base-url=http://127.0.0.1:{port}/v1"]
    flags += ["--task=short", "--max-tokens=8", "--retries=0"]
    (tmp_path / "short.yaml").write_text(SHORT)

    def run(*command):
        return run_python(*command, *flags, cwd=tmp_path, PANCHAYAT_TASK_DIR=tmp_path)

    def evaluate(*more):
        return run("-m", "panchayat", "eval", "--episodes=1", *more)

    with running(serve, port, HF_HUB_OFFLINE=1, OMP_NUM_THREADS=1):
        for api in ("chat", "responses"):
            done = evaluate(f"--api={api}", f"--out={api}.jsonl")
            assert done.returncode == 0, done.stderr
            _, episode = map(json.loads, (tmp_path / f"{api}.jsonl").read_bytes().splitlines())
            assert all(step["reply"].strip() for step in episode["steps"])
            assert episode["usage"]["prompt_tokens"] > episode["usage"]["completion_tokens"] > 0
            assert episode["usage"]["prompts_dropped"] == 0
        assert "drops the tools" in evaluate("--tools").stderr
        done = run(ROOT / "baseline.py", "--log")
        assert done.returncode == 0, done.stderr
        assert "[STEP] step=1" in done.stdout
