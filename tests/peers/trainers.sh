#!/bin/sh
# Finishes the environment in $1 with verifiers. It needs an older openai than this package does.
set -eu
install="$1/bin/uv pip install --quiet --python $1"
$install verifiers==0.4.0 fastmcp==4.1.1 fastapi
# This is the openenv that `verifiers[openenv]` resolves to. Its dependencies would bring gradio,
# which the tests never reach.
$install --no-deps openenv==0.4.1
# What verifiers' harness installs when it first runs, so that the tests need no network.
"$1/bin/pip" download --quiet --dest "$1/wheels" openai mcp==2.0.0 httpx httpx2 tenacity certifi
