spec_version: 1
name: village-welfare-allocator
version: 1.2.0
description: Environments in which an agent does the work of Indian local administration.
type: space
runtime: fastapi
app: api.app:app
port: 8000

# Describes the root base URL, which serves the village, at its default reward mode.
validation:
  reward:
    range: [0.0, 1.0]
    oracle_tolerance: 0.0
    floor_margin: 0.5
  resources:
    cpu: 1.0
    memory_mb: 2048
    disk_mb: 1024
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
    declared_tools: [observe, allocate]
  types:
    tags: [planning, tool-use]
  execution:
    probe_path: deploy/openenv-probe.json
