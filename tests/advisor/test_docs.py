"""docs/advisor.md against the code."""

import json
import re

from tests.serving import ROOT

PAGE = (ROOT / "docs" / "advisor.md").read_text(encoding="utf-8")


def test_the_curl_episode_scores_1(http):
    (_, reset), *steps = re.findall(r"curl -s localhost:7860(\S+) -d '([^']+)'", PAGE)
    # A named session gets a fresh seed, where curl's unnamed one gets 0.
    http.post("/reset", json=json.loads(reset) | {"seed": 0})
    replies = [http.post(route, content=body).json() for route, body in steps]
    assert [reply["observation"]["error"] for reply in replies] == [None] * 3
    assert replies[-1]["reward"]["total_reward"] == 1
