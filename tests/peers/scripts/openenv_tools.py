"""Plays given tool calls with OpenEnv's MCP client: once by JSON-RPC, once as socket steps."""

import json
import sys

from openenv.core.env_server.mcp_types import CallToolAction
from openenv.core.mcp_client import MCPToolClient

job = json.loads(sys.argv[1])
with MCPToolClient(base_url=job["url"]).sync() as env:
    env.reset(**job["reset"])
    tools = [tool.name for tool in env.list_tools()]
    texts = [
        env.call_tool(name, **arguments) for name, arguments in [("observe", {}), *job["calls"]]
    ]
    env.reset(**job["reset"])
    steps = [
        env.step(CallToolAction(tool_name=name, arguments=given)) for name, given in job["calls"]
    ]
print(json.dumps({"tools": tools, "texts": texts, "reward_as_steps": sum(s.reward for s in steps)}))
