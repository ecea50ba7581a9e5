"""A harness for an agent that runs code. Usage: musters_sandbox.py [server URL]

The harness keeps the session, and so the grade. The agent is given two addresses and no more.
"""

import csv
import io
import sys
import uuid
from zipfile import ZipFile

import httpx


def agent(mcp_url: str, files_url: str) -> None:
    """Put your own agent and its sandbox here. This one looks only for wages on cancelled cards."""
    archive = ZipFile(io.BytesIO(httpx.get(files_url).raise_for_status().content))

    def rows(table: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(archive.read(f"{table}.csv").decode())))

    cancelled = {card["card_id"]: card["cancelled_on"] for card in rows("job_cards")}
    last_day = {worker["worker_id"]: cancelled[worker["card_id"]] for worker in rows("workers")}
    false_lines = [
        int(line["line_id"])
        for line in rows("muster_lines")
        if "" < last_day[line["worker_id"]] < line["week_start"]
    ]
    call = {"name": "report", "arguments": {"report": false_lines, "finalize": True}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    httpx.post(mcp_url, json=request).raise_for_status()


url = sys.argv[1] if len(sys.argv) > 1 else "http://localhost:7860"
for seed in range(5):
    with httpx.Client(base_url=url, headers={"X-Session-Id": uuid.uuid4().hex}) as harness:
        case = {"task_id": "musters_easy", "split": "test", "seed": seed}
        harness.post("/musters/reset", json=case).raise_for_status()
        agent(**harness.post("/agent").raise_for_status().json())
        grade = harness.get("/grade").raise_for_status().json()
        harness.delete("/session")
    print(f"Seed {seed}: {grade['total_reward']:.2f}")
