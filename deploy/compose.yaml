# docker compose -f deploy/compose.yaml up --build
name: village-welfare-allocator

# Compose looks for .env beside this file. Included so, the services use the repository's own.
include:
  - path: services.yaml
    project_directory: ..
