# Source this at the repository's root, to point Compose at the stand-ins. Grafana has none.
export PYTHON_IMAGE=pairingd-standin/python
export RUST_IMAGE=pairingd-standin/rust
export PROMETHEUS_IMAGE=pairingd-standin/prometheus
export HAPROXY_IMAGE=pairingd-standin/haproxy
export POSTGRES_IMAGE=pairingd-standin/postgres
export LOGIN_IMAGE=pairingd-standin/login
export PAIRINGD_IMAGE=pairingd-standin/pairingd

# Docker finds the pinned Compose and Buildx through a settings folder. The engine stays the user's.
export DOCKER_HOST="${DOCKER_HOST:-$(docker context inspect --format '{{.Endpoints.docker.Host}}')}"
export DOCKER_CONFIG="$PWD/.tools/docker"
# conda-forge's Buildx reports no version, which Compose takes for too old. Compose has its own.
export COMPOSE_BAKE=false
