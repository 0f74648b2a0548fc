# The service, two emulated cards, Prometheus and Grafana. See docs/deploying.md.
# The profile `authority` adds three servers of a key authority and a login, for development only.
name: pairingd

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped

x-ours: &ours
  <<: *confined
  image: ${PAIRINGD_IMAGE:-pairingd:local}
  pull_policy: never

x-card: &card
  <<: *ours
  command: [--listen, "tcp:0.0.0.0:7000"]
  networks: [cards]
  # A simulation takes all the CPU that it can get, so the service goes first.
  cpu_shares: 256
  healthcheck:
    # Is port 7000 (1B58) listening (0A)? A connection would take the card from its one driver.
    test: [CMD, grep, -q, ":1B58 00000000:0000 0A", /proc/net/tcp]
    interval: 2s
    start_period: 1m

x-authority: &authority
  <<: *ours
  profiles: [authority]
  command: [authority, serve]
  # The provider then has one URL for the servers and for a browser, as its tokens require.
  network_mode: service:login
  volumes:
    - authority:/data
  depends_on:
    login: {condition: service_healthy}
    authority-1: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/$$PAIRINGD_PORT && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.1 200' <&3
    interval: 2s
    start_period: 1m

x-authority-settings: &authority-settings
  PAIRINGD_AUTHORITY: /data/authority.json
  PAIRINGD_ISSUER: http://127.0.0.1:9400
  PAIRINGD_AUDIENCE: pairingd
  # Docker publishes these ports on 127.0.0.1 only, so no cleartext leaves this machine.
  PAIRINGD_BEHIND_TLS_PROXY: "true"

services:
  pairingd:
    <<: *ours
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        PYTHON_IMAGE: ${PYTHON_IMAGE:-python:3.11-slim-bookworm}
        RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
    hostname: pairingd
    environment:
      PAIRINGD_NO_AUTH: "true"
      # Docker publishes these ports on 127.0.0.1 only, so no cleartext leaves this machine.
      PAIRINGD_BEHIND_TLS_PROXY: "true"
      PAIRINGD_ALLOW_HOST: pairingd,balancer
      PAIRINGD_ADMIN_PORT: 8081
      PAIRINGD_CARD: tcp:eta1223:7000,tcp:ate:7000
      PAIRINGD_DISCOVER: "false"
      # The CPU outruns an emulator, so under `fastest` the cards would sit idle.
      PAIRINGD_POLICY: cards-first
      PAIRINGD_STORE: sqlite:////data/indexes.db
      # For the record of the cards' faults.
      XDG_DATA_HOME: /data
    volumes:
      - indexes:/data
    ports:
      - 127.0.0.1:${REST_PORT:-8080}:8080
      - 127.0.0.1:${GRPC_PORT:-50051}:50051
      - 127.0.0.1:${ADMIN_PORT:-8081}:8081
    networks: [default, cards]
    # No resolver but Docker's own: while a card is down, its name must not lead to another host.
    dns: 127.0.0.1
    depends_on:
      eta1223: {condition: service_healthy}
      ate: {condition: service_healthy}
    healthcheck:
      # The image has no curl, and Python takes far longer to start.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.1 200' <&3
      interval: 2s
      start_period: 2m
    # The default --drain-timeout, and a margin.
    stop_grace_period: 135s

  eta1223:
    <<: *card
    entrypoint: [emulator-eta1223]

  ate:
    <<: *card
    entrypoint: [emulator-ate]

  prometheus:
    <<: *confined
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
    volumes:
      - ./deploy/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - ./deploy/prometheus/one-replica.yml:/etc/prometheus/targets.yml:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    dns: 127.0.0.1
    depends_on:
      pairingd: {condition: service_healthy}
    healthcheck:
      test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", "1"]
      interval: 5s
      start_period: 1m

  grafana:
    <<: *confined
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.1}
    environment:
      # Anyone on this machine may look, and nobody may log in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pairingd.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 5s
      start_period: 1m

  login:
    <<: *confined
    profiles: [authority]
    image: ${LOGIN_IMAGE:-pairingd-login:local}
    pull_policy: never
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: development-login
      args:
        PYTHON_IMAGE: ${PYTHON_IMAGE:-python:3.11-slim-bookworm}
        RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
    command:
      - --host=0.0.0.0
      - '--user-claims={"sub": "alice@example.com", "email": "alice@example.com", "email_verified": true}'
      - '--user-claims={"sub": "bob@example.com", "email": "bob@example.com", "email_verified": true}'
    ports:
      - 127.0.0.1:9400:9400
      - 127.0.0.1:8091-8093:8091-8093
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9400"]
      interval: 2s
      start_period: 1m

  authority-1:
    <<: *authority
    entrypoint: [bash, -ec]
    command:
      - |
        [ -e /data/authority.json ] || pairingd authority init /data --threshold=2 --url=http://127.0.0.1:809{1,2,3}
        exec pairingd authority serve
    environment: {<<: *authority-settings, PAIRINGD_SHARE: /data/share-1.key, PAIRINGD_PORT: 8091}
    depends_on:
      login: {condition: service_healthy}

  authority-2:
    <<: *authority
    environment: {<<: *authority-settings, PAIRINGD_SHARE: /data/share-2.key, PAIRINGD_PORT: 8092}

  authority-3:
    <<: *authority
    environment: {<<: *authority-settings, PAIRINGD_SHARE: /data/share-3.key, PAIRINGD_PORT: 8093}

networks:
  # A tcp: card carries points in the clear, so this network has no way out.
  cards:
    internal: true

volumes:
  authority:
  indexes:
  prometheus:
  grafana:
