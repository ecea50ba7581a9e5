"""verl's reward function, for the rows of `panchayat export --format verl`.

reward.custom_reward_function.path=pkg://panchayat.verl
reward.custom_reward_function.name=compute_score
"""

import json
from typing import Any

from panchayat import score


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None, **_: Any
) -> float:
    """`ground_truth` is no answer: it holds the case's reset parameters, as JSON."""
    return score(json.loads(ground_truth), solution_str)
