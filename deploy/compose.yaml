# docker compose -f deploy/compose.yaml up --build
name: village-welfare-allocator

x-server: &server
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on: [redis]
  environment:
    PANCHAYAT_STORE_URL: redis://redis:6379
    PANCHAYAT_API_TOKEN: ${PANCHAYAT_API_TOKEN:-}

services:
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on: [server1, server2]
    # Set the token before you open this to other machines.
    ports: ["${PANCHAYAT_ADDRESS:-127.0.0.1}:7860:7860"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
  server1: *server
  server2: *server
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Synced on every write, so that no acknowledged step is lost with Redis.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    volumes: ["sessions:/data"]

volumes:
  sessions:
