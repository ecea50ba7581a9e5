"""Environments in which an agent does the work of Indian local administration.

env = panchayat.make("hard")
observation = env.reset(seed=7)
observation, reward, done, info = env.step({"pm_awas_allocation": ["F005"]})
"""

from panchayat import _shadowing  # noqa: F401  (First, so that it explains before imports fail.)

# isort: split
from environment import __version__
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.replies.cut_off import mark_cut_off
from environment.replies.reasoning import ends_in_reasoning
from panchayat._client.curriculum import Curriculum
from panchayat._client.eligibility import eligibility
from panchayat._client.env import Env, Step
from panchayat._client.local import make
from panchayat._client.policies import policy
from panchayat._client.prompts import instructions
from panchayat._client.remote import AsyncEnv, connect, connect_async
from panchayat._client.scoring import grade, score

__all__ = [
    "AsyncEnv",
    "Curriculum",
    "Env",
    "PanchayatError",
    "ResetParams",
    "Step",
    "__version__",
    "connect",
    "connect_async",
    "eligibility",
    "ends_in_reasoning",
    "grade",
    "instructions",
    "make",
    "mark_cut_off",
    "policy",
    "score",
]
