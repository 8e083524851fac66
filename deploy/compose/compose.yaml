# levelmill-cluster sets the variables, and makes the files in the secrets folder.

x-levelmill: &levelmill
  image: ${LEVELMILL_IMAGE:-levelmill}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  labels: &labels
    levelmill.secrets: ${LEVELMILL_SECRETS_STAMP:-none}
  logging: &logging
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

services:
  redis:
    image: ${LEVELMILL_REDIS_IMAGE:-redis:7.4-alpine}
    command: [redis-server, /run/secrets/redis.conf, --dir, /data, --appendonly, "yes",
      --save, "", --maxmemory-policy, noeviction]
    user: redis
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: *logging
    environment:
      REDISCLI_AUTH: ${LEVELMILL_REDIS_PASSWORD:?start it with levelmill-cluster}
    secrets: [redis.conf]
    volumes: ["redis:/data"]
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s
      start_period: 5m

  coordinator:
    <<: *levelmill
    command: [coordinator, --listen, "0.0.0.0:7420", --http, "0.0.0.0:7421"]
    environment:
      LEVELMILL_REDIS: redis://:${LEVELMILL_REDIS_PASSWORD}@redis
      LEVELMILL_TOKEN_FILE: /run/secrets/token
      LEVELMILL_WORKER_TOKEN_FILE: /run/secrets/worker-token
      LEVELMILL_LOG_FORMAT: ${LEVELMILL_LOG_FORMAT:-text}
    secrets: [token, worker-token]
    ports:
      - ${LEVELMILL_BIND:-127.0.0.1}:${LEVELMILL_PORT:-7420}:7420
      - ${LEVELMILL_BIND:-127.0.0.1}:${LEVELMILL_HTTP_PORT:-7421}:7421
    networks: [front, store, work]
    depends_on:
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, levelmill, status]
      interval: 15s
      start_period: 1m

  worker:
    <<: *levelmill
    command: [worker, --threads, "${LEVELMILL_THREADS:-1}"]
    environment:
      LEVELMILL_COORDINATOR: http://coordinator:7420
      LEVELMILL_TOKEN_FILE: /run/secrets/worker-token
      LEVELMILL_LOG_FORMAT: ${LEVELMILL_LOG_FORMAT:-text}
    secrets: [worker-token]
    networks: [work]
    # A quarter of the usual, so that busy workers never starve the coordinator.
    cpu_shares: 256
    # The worker takes its budget from this.
    mem_limit: ${LEVELMILL_MEMORY_LIMIT:-1g}

# Workers reach the coordinator and nothing else. Only the coordinator reaches Redis.
networks:
  front: {}
  store: { internal: true }
  work: { internal: true }

volumes:
  redis: {}

secrets:
  token: { file: "${LEVELMILL_SECRETS}/token" }
  worker-token: { file: "${LEVELMILL_SECRETS}/worker-token" }
  redis.conf: { file: "${LEVELMILL_SECRETS}/redis.conf" }
