"""Print the schemas of the tools that TRL finds on each class.

Importing GRPOTrainer needs torch, so its two searches for tools are run from its installed source.
"""

import ast
import inspect
import json
from importlib.metadata import distribution

from transformers.utils import get_json_schema

from panchayat.trl import ENVIRONMENTS

source = distribution("trl").locate_file("trl/trainer/grpo_trainer.py").read_text(encoding="utf-8")
searches = {
    type(node): node
    for node in ast.walk(ast.parse(source))
    if isinstance(node, ast.For | ast.ListComp)
    and ast.unparse(getattr(node, "generators", [node])[0].iter).startswith("inspect.getmembers(")
}

found = {}
for world, factory in ENVIRONMENTS.items():
    instance = factory()
    scope = {"inspect": inspect, "instance": instance, "environment": instance, "methods": []}
    exec(ast.unparse(searches[ast.For]), scope)
    found[world] = {
        "has": [scope["has_reset"], scope["has_reward"]],
        "offered": [get_json_schema(method)["function"] for method in scope["methods"]],
        "callable": [tool.__name__ for tool in eval(ast.unparse(searches[ast.ListComp]), scope)],
    }
print(json.dumps(found))
