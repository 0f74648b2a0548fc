# The service and the compiled emulators, in one image. The context is the repository's root.
# All the stages must share a C library, so keep both images on one Debian release.
ARG PYTHON_IMAGE=python:3.11-slim-bookworm
ARG RUST_IMAGE=rust:1.95-slim-bookworm


FROM ${PYTHON_IMAGE} AS packages
COPY requirements.txt /src/
RUN python -m venv /app && /app/bin/pip install --quiet --no-cache-dir -r /src/requirements.txt


FROM ${PYTHON_IMAGE} AS installers
COPY requirements.txt requirements-dev.txt /src/
RUN python -m venv /build \
 && /build/bin/pip install --quiet --no-cache-dir -c /src/requirements-dev.txt maturin py-rattler


FROM installers AS emulators
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends g++ perl
COPY scripts/install_tools.py /src/scripts/
RUN /build/bin/python /src/scripts/install_tools.py /tools run
COPY hw/rtl /src/hw/rtl
COPY hw/profiles /src/hw/profiles
COPY hw/emulator /src/hw/emulator
COPY hw/builder /src/hw/builder
WORKDIR /src/hw
ARG PROFILES="eta1223 ate"
RUN for profile in ${PROFILES}; do \
      built=$(PATH=/tools/bin:$PATH python -m builder "$profile") \
      && install -D --strip "$built" "/emulators/emulator-$profile" || exit; \
    done


# A login provider for the Compose profile `authority`. It asks for no password.
FROM installers AS development-login
RUN /build/bin/pip install --quiet --no-cache-dir -c /src/requirements-dev.txt oidc-provider-mock
USER 10001:10001
ENTRYPOINT ["/build/bin/oidc-provider-mock"]


# The workspace with its sources emptied. It changes only when a manifest or a target does.
FROM ${RUST_IMAGE} AS manifests
COPY native /native
RUN find /native -type f \( -path '*/src/*' -o ! -name '*.rs' \) \
      ! -name lib.rs ! -name Cargo.toml -delete \
 && for file in $(find /native -name '*.rs'); do echo 'fn main() {}' >"$file"; done \
 && find /native -type d -empty -delete


FROM ${RUST_IMAGE} AS crates
COPY --from=installers /build/bin/maturin /usr/local/bin/
ENV CARGO_TARGET_DIR=/target
WORKDIR /src
COPY .cargo .cargo
COPY --from=manifests /native native
RUN maturin build --release --quiet --manifest-path native/binding/Cargo.toml


# Our crates come before the Python package, so that an edit to it compiles nothing.
FROM crates AS wheel
COPY native native
COPY openapi/pairingd.proto openapi/
COPY hw hw
# Cargo goes by time stamps, and the real sources may be older than the empty ones.
RUN find native -name '*.rs' -exec touch {} + \
 && maturin build --release --quiet --manifest-path native/binding/Cargo.toml
COPY clients/python clients/python
COPY service service
COPY pyproject.toml README.md ./
RUN maturin build --release --quiet --strip --out /wheels


FROM packages AS installed
COPY --from=wheel /wheels /wheels
# Without --prefix this would mix with the packages above, whose layer an edit should leave alone.
RUN /app/bin/pip install --quiet --no-cache-dir --no-index --prefix /installed /wheels/*.whl


FROM packages
# A new volume that is mounted here takes this owner, and so can hold the store.
RUN install -d -o 10001 -g 10001 -m 700 /data
COPY --from=emulators /emulators /app/bin
COPY --from=installed /installed /app
# The service refuses this address until it has keys and TLS, or is told to go without them.
ENV PATH=/app/bin:$PATH PAIRINGD_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8080 50051
ENTRYPOINT ["pairingd"]
CMD ["serve"]
