"""Plays given tool calls with the official MCP client, in version 1 or 2."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import mcp
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def client_of_version_1(url):
    async with (
        streamable_http_client(url) as (read, write, _),
        mcp.ClientSession(read, write) as client,
    ):
        await client.initialize()
        yield client


async def play(job):
    async with getattr(mcp, "Client", client_of_version_1)(job["url"]) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(*call) for call in [("observe", {}), *job["calls"]]]
    return {"tools": tools, "texts": [result.content[0].text for result in results]}


print(json.dumps(asyncio.run(play(json.loads(sys.argv[1])))))
