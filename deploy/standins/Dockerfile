# Each stage has the paths, user and entry point of the public image that it stands in for.

FROM pairingd-standin/debian AS python
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends python3-venv \
 && ln -s /usr/bin/python3 /usr/local/bin/python

FROM pairingd-standin/debian AS rust
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends gcc libc6-dev
COPY bin/cargo bin/rustc /usr/local/bin/
COPY lib/librustc_driver* lib/libLLVM* /usr/local/lib/
COPY lib/rustlib /usr/local/lib/rustlib

FROM pairingd-standin/debian AS prometheus
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends prometheus \
 && install -d -o nobody /prometheus
USER nobody
WORKDIR /prometheus
ENTRYPOINT ["/bin/prometheus"]

FROM pairingd-standin/debian AS haproxy
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends haproxy
USER haproxy
STOPSIGNAL SIGUSR1
CMD ["haproxy", "-W", "-db", "-f", "/usr/local/etc/haproxy/haproxy.cfg"]

FROM pairingd-standin/debian AS postgres
RUN mkdir /etc/postgresql-common \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
 && apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql-15 \
 && install -d -o postgres -m 700 /var/lib/postgresql/data && install -d -m 3777 /run/postgresql
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data
STOPSIGNAL SIGINT
CMD ["bash", "-ec", "\
  if [ ! -s $PGDATA/PG_VERSION ]; then \
    initdb --no-sync --encoding=UTF8 --pwfile=<(printenv POSTGRES_PASSWORD); \
    echo 'host all all all scram-sha-256' >>$PGDATA/pg_hba.conf; \
  fi; \
  exec postgres -c 'listen_addresses=*'"]
