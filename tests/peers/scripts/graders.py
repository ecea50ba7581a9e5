"""Runs OpenEnv's collector and runtime graders on a running server, with no Docker."""

import json
import sys
from pathlib import Path

from openenv.validation.graders import Subject, runtime
from openenv.validation.parsers.openenv_yaml import OpenEnvYamlParser
from openenv.validation.runtime.collector import collect_runtime_evidence
from openenv.validation.runtime.contracts import RuntimePlan, load_runtime_plan

root, url, plays = Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
manifest = OpenEnvYamlParser().parse(root)
graders = [
    runtime.RewardWellFormedGrader(),
    runtime.ObservationSchemaGrader(),
    runtime.StateContractGrader(),
]
results = {}
for name, play in plays.items():
    plan = RuntimePlan.model_validate(play) if play else load_runtime_plan(root, manifest.execution)
    evidence = collect_runtime_evidence(url + name.partition("#")[0], plan, episode_timeout_s=60)
    subject = Subject(root, manifest, None, None, Path.cwd(), evidence)
    checks = [grader.run(subject) for grader in graders]
    results[name] = ["pass" if c.status.value == "pass" else c.evidence for c in checks]
print(json.dumps(results))
