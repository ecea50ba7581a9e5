# Included by compose.yaml. Paths are from the repository's root, and variables are from its .env.
x-server: &server
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on: [redis]
  # Named one by one, so that the model keys in .env stay out of the servers.
  environment:
    # Only nginx can reach the servers, so they believe what it says of a client's address.
    FORWARDED_ALLOW_IPS: "*"
    PANCHAYAT_STORE_URL: redis://redis:6379
    PANCHAYAT_API_TOKEN: ${PANCHAYAT_API_TOKEN:-}
    PANCHAYAT_SEAL_KEY: ${PANCHAYAT_SEAL_KEY:-}
    PANCHAYAT_ALLOWED_ORIGINS: ${PANCHAYAT_ALLOWED_ORIGINS:-}
    PANCHAYAT_MAX_SESSIONS: ${PANCHAYAT_MAX_SESSIONS:-}
    PANCHAYAT_MAX_SESSION_BYTES: ${PANCHAYAT_MAX_SESSION_BYTES:-}
    PANCHAYAT_MAX_BODY_BYTES: ${PANCHAYAT_MAX_BODY_BYTES:-}
    PANCHAYAT_SESSION_TTL: ${PANCHAYAT_SESSION_TTL:-}
    PANCHAYAT_CLIENT_TIMEOUT: ${PANCHAYAT_CLIENT_TIMEOUT:-}
    PANCHAYAT_TASK_DIR: ${PANCHAYAT_TASK_DIR:+/tasks}
    # The likeliest slips for the token. A server that gets one refuses to start.
    PANCHAYAT_TOKEN: ${PANCHAYAT_TOKEN:-}
    PANCHAYAT_API_KEY: ${PANCHAYAT_API_KEY:-}
    PANCHAYAT_AUTH_TOKEN: ${PANCHAYAT_AUTH_TOKEN:-}
  volumes:
    # A mount needs a source. With no folder of tasks it is this one, and nothing reads it.
    - {type: bind, source: "${PANCHAYAT_TASK_DIR:-./deploy}", target: /tasks, read_only: true}

services:
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on: [server1, server2]
    # Set the token before you open this to other machines.
    ports: ["${PANCHAYAT_ADDRESS:-127.0.0.1}:7860:7860"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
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
