# Three replicas behind HAProxy, which takes over the REST and gRPC ports:
#   docker compose -f docker-compose.yml -f deploy/compose/replicas.yml up
# A card has one driver, so each replica has its own two. They keep indexes in one PostgreSQL.

x-replica: &replica
  # Longer than HAProxy needs to see two failed checks, a second apart.
  PAIRINGD_DRAIN_DELAY: 4
  PAIRINGD_STORE: postgresql://postgres@postgres/postgres
  PGPASSWORD: &password ${STORE_PASSWORD:-pairingd}

services:
  pairingd:
    environment: *replica
    ports: !override
      - 127.0.0.1:${ADMIN_PORT:-8081}:8081
    volumes: !reset []
    networks: [store]
    depends_on:
      postgres: {condition: service_healthy}

  pairingd-2:
    extends: {file: docker-compose.yml, service: pairingd}
    build: !reset null
    hostname: pairingd-2
    environment:
      <<: *replica
      PAIRINGD_CARD: tcp:eta1223-2:7000,tcp:ate-2:7000
    ports: !override
      - 127.0.0.1:${ADMIN_PORT_2:-8082}:8081
    volumes: !reset []
    networks: [store]
    depends_on: !override
      postgres: {condition: service_healthy}
      eta1223-2: {condition: service_healthy}
      ate-2: {condition: service_healthy}

  pairingd-3:
    extends: {file: docker-compose.yml, service: pairingd}
    build: !reset null
    hostname: pairingd-3
    environment:
      <<: *replica
      PAIRINGD_CARD: tcp:eta1223-3:7000,tcp:ate-3:7000
    ports: !override
      - 127.0.0.1:${ADMIN_PORT_3:-8083}:8081
    volumes: !reset []
    networks: [store]
    depends_on: !override
      postgres: {condition: service_healthy}
      eta1223-3: {condition: service_healthy}
      ate-3: {condition: service_healthy}

  eta1223-2:
    extends: {file: docker-compose.yml, service: eta1223}
  eta1223-3:
    extends: {file: docker-compose.yml, service: eta1223}
  ate-2:
    extends: {file: docker-compose.yml, service: ate}
  ate-3:
    extends: {file: docker-compose.yml, service: ate}

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17-bookworm}
    user: postgres
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    tmpfs: [/tmp, /run/postgresql]
    networks: [store]
    healthcheck:
      # By TCP, since the image first runs a server that only sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 2s
      start_period: 1m

  balancer:
    image: ${HAPROXY_IMAGE:-haproxy:3.2-trixie}
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    volumes:
      - ./deploy/haproxy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - 127.0.0.1:${REST_PORT:-8080}:8080
      - 127.0.0.1:${GRPC_PORT:-50051}:50051
      - 127.0.0.1:${BALANCER_PORT:-8404}:8404
    dns: 127.0.0.1
    depends_on:
      pairingd: {condition: service_healthy}
      pairingd-2: {condition: service_healthy}
      pairingd-3: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.. 200' <&3
      interval: 2s
      start_period: 1m
    stop_grace_period: 135s

  prometheus:
    volumes:
      - ./deploy/prometheus/three-replicas.yml:/etc/prometheus/targets.yml:ro

networks:
  # Only the replicas can reach the database.
  store:
    internal: true

volumes:
  postgres:
