# `make cluster` builds the bundle and starts this. See docs/cluster.md.
name: usurp

x-usurp: &usurp
  image: ${USURP_IMAGE:-usurp:local}
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

x-client: &client
  <<: *usurp
  restart: on-failure
  environment: { NATS_URL: "nats://nats:4222", NATS_USER: usurp, NATS_PASSWORD_FILE: /secrets/password }
  volumes: ["secrets:/secrets:ro"]
  depends_on: { nats: { condition: service_healthy } }

x-role: &role
  <<: *client
  healthcheck: { test: [CMD, rm, /tmp/present], interval: 10s, start_period: 2m }

services:
  # Makes a password for NATS, once for each `secrets` volume.
  secrets:
    <<: *usurp
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: { NODE_IMAGE: "${NODE_IMAGE:-node:22-slim}" }
    entrypoint: [sh, -ec]
    command:
      - |
        [ -s /secrets/password ] || node -p '"p" + crypto.randomUUID()' > /secrets/password
        echo "max_payload: 8MB, authorization { user: usurp, password: \"$$(cat /secrets/password)\" }" > /secrets/nats.conf
    volumes: ["secrets:/secrets"]

  nats:
    image: ${NATS_IMAGE:-nats:2.10-alpine}
    command: [--config, /secrets/nats.conf, --jetstream, --store_dir, /data, --http_port, "8222"]
    restart: on-failure
    volumes: ["secrets:/secrets:ro", "jetstream:/data"]
    depends_on: { secrets: { condition: service_completed_successfully } }
    healthcheck: { test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"], interval: 2s, start_period: 1m }

  # The scenario's client and faults, the checker, the dashboard and the REST API.
  up:
    <<: *client
    command: >-
      up ${SCENARIO:-rebalance} --remote --set cluster.rms=2 --nats nats://nats:4222 --host 0.0.0.0
      --allow-host up --speed ${SPEED:-1} ${UP_FLAGS:-}
    # A restart is a new run, and a verdict of `fail` is no reason for one.
    restart: "no"
    stop_grace_period: 30s
    ports: ["127.0.0.1:${PORT:-8088}:8088"]
    volumes: ["secrets:/secrets:ro", "runs:/data", "${SCENARIOS:-./scenarios}:/scenarios:ro"]
    healthcheck: { test: [CMD, usurp, status], interval: 10s, start_period: 2m }

  rm:
    <<: *role
    command: rm --health-file /tmp/present
    deploy: { replicas: 2 }

  nm:
    <<: *role
    command: nm --count ${NODES_EACH:-1} --health-file /tmp/present
    deploy: { replicas: 10 }

  am:
    <<: *role
    command: am --host --health-file /tmp/present

volumes: { secrets: {}, jetstream: {}, runs: {} }
