"""The Helm chart, linted and installed on a real API server."""

import base64

import pytest
import yaml

from pairingd_authority.command import serve as serve_authority
from rig.chart import helm, render
from rig.cluster import CUSTOM_KINDS, api_server
from rig.commands import promtool, run

OPEN = {"keys": {"disabled": True}}
CARD = "example.com/card"
GATEWAY = {
    "parentRefs": [{"name": "edge"}],
    "restHostname": "rest.example.com",
    "grpcHostname": "grpc.example.com",
}
RELEASES = {
    "cpu": OPEN,
    "edge": OPEN | {"gateway": GATEWAY, "serviceMonitor": {"enabled": True}},
    "emulated": OPEN
    | {"emulated": {"profiles": ["eta1223", "ate", "ate"]}, "tls": {"endsElsewhere": True}},
    "fpga": {
        "keys": {"secret": "keys"},
        "tls": {"secret": "tls", "serverName": "pairingd.example.com"},
        "fpga": {"resource": CARD, "count": 2},
        "drain": {"delaySeconds": 30, "timeoutSeconds": 600},
        "image": {"pullSecrets": ["pull"]},
        "env": {"PAIRINGD_MAX_BODY_BYTES": 100_000_000, "PAIRINGD_DISCOVER": False},
        "volumes": [{"name": "scratch", "emptyDir": {}}],
        "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
        "gateway": GATEWAY,
        "serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}},
        "autoscaling": {"enabled": True, "prometheusAddress": "http://prometheus:9090"},
    },
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Each release is installed in a namespace of its name."""
    with api_server(tmp_path_factory.mktemp("cluster")) as running:
        for name, values in RELEASES.items():
            running.kubectl("create", "namespace", name)
            running.kubectl(
                "label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted"
            )
            helm("install", running.flag, f"--namespace={name}", name, values=values)
        yield running


def deployment(cluster, release):
    (found,) = cluster.objects(release, "deployments")
    return found["spec"]


def settings(pod):
    return {variable["name"]: variable["value"] for variable in pod["containers"][0]["env"]}


@pytest.mark.parametrize("release", RELEASES)
def test_the_chart_passes_its_lint(release):
    assert "0 chart(s) failed" in helm("lint", "--strict", values=RELEASES[release]).stdout


@pytest.mark.parametrize("release", RELEASES)
def test_a_pod_is_admitted_under_the_restricted_standard(cluster, release):
    def create(spec):
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}
        flags = [f"--namespace={release}", "--dry-run=server", "--filename=-"]
        return cluster.kubectl("create", *flags, document=pod, check=False)

    spec = deployment(cluster, release)["template"]["spec"]
    assert create(spec).stderr == ""
    assert "violates PodSecurity" in create(spec | {"securityContext": {}}).stderr


@pytest.mark.parametrize("release", RELEASES)
def test_the_grace_period_covers_the_drain(cluster, release):
    pod = deployment(cluster, release)["template"]["spec"]
    drain = sum(float(settings(pod)[f"PAIRINGD_DRAIN_{part}"]) for part in ("DELAY", "TIMEOUT"))
    assert pod["terminationGracePeriodSeconds"] > drain


@pytest.mark.parametrize("release", RELEASES)
def test_the_services_and_the_budget_select_the_pods(cluster, release):
    template = deployment(cluster, release)["template"]
    labels = template["metadata"]["labels"].items()
    ports = {port["name"] for port in template["spec"]["containers"][0]["ports"]}
    (budget,) = cluster.objects(release, "poddisruptionbudgets")
    assert budget["spec"]["selector"]["matchLabels"].items() <= labels
    services = [service["spec"] for service in cluster.objects(release, "services")]
    assert all(service["selector"].items() <= labels for service in services)
    assert {port["targetPort"] for service in services for port in service["ports"]} == ports


def test_real_cards_are_asked_for_and_allow_no_surge(cluster):
    real, emulated = deployment(cluster, "fpga"), deployment(cluster, "emulated")
    assert real["template"]["spec"]["containers"][0]["resources"]["limits"][CARD] == "2"
    assert real["strategy"]["rollingUpdate"] == {"maxSurge": 0, "maxUnavailable": 1}
    assert emulated["strategy"]["rollingUpdate"] == {"maxSurge": 1, "maxUnavailable": 0}


@pytest.mark.parametrize("ring", ["hugePage", "vfio"])
def test_an_f2_card_gets_its_ring_and_the_service_no_capability(cluster, ring):
    values = OPEN | {"fpga": {"resource": CARD, "f2Ring": ring, "recordFolder": "/var/lib/cards"}}
    name = f"f2-{ring.lower()}"
    cluster.kubectl("create", "namespace", name)
    helm("install", cluster.flag, f"--namespace={name}", name, values=values)
    pod = deployment(cluster, name)["template"]["spec"]
    (service,) = pod["containers"]
    mounts = {mount["mountPath"] for mount in service["volumeMounts"]}
    assert {"/sys/devices", settings(pod)["XDG_DATA_HOME"]} <= mounts
    assert service["securityContext"]["capabilities"] == {"drop": ["ALL"]}
    steps = [each["securityContext"]["capabilities"] for each in pod.get("initContainers", [])]
    if ring == "hugePage":
        assert "/dev/hugepages" in mounts and [step["add"] for step in steps] == [["SYS_ADMIN"]]
        assert service["resources"]["limits"]["hugepages-2Mi"] == "2Mi"
    else:
        assert "/dev/hugepages" not in mounts and not steps


def test_an_operators_settings_arrive_as_written_and_come_last(cluster):
    found = settings(deployment(cluster, "fpga")["template"]["spec"])
    assert found["PAIRINGD_MAX_BODY_BYTES"] == "100000000"
    assert found["PAIRINGD_DISCOVER"] == "false"


def test_grpc_has_no_cluster_address_without_a_gateway(cluster):
    services = [service["spec"] for service in cluster.objects("cpu", "services")]
    with_grpc = [spec for spec in services if any(port["name"] == "grpc" for port in spec["ports"])]
    assert [spec["clusterIP"] for spec in with_grpc] == ["None"]


def test_the_operators_objects_name_things_that_exist(cluster):
    kinds = CUSTOM_KINDS.keys() - {"BackendTLSPolicy"}
    specs = {kind: cluster.objects("fpga", kind)[0]["spec"] for kind in kinds}
    ports = [
        (service["metadata"]["name"], port["port"], port["name"])
        for service in cluster.objects("fpga", "services")
        for port in service["spec"]["ports"]
    ]
    for kind, name in ("HTTPRoute", "rest"), ("GRPCRoute", "grpc"):
        (backend,) = specs[kind]["rules"][0]["backendRefs"]
        assert (backend["name"], backend["port"], name) in ports
    (endpoint,) = specs["ServiceMonitor"]["endpoints"]
    (scraped,) = (service for service, _, name in ports if name == endpoint["port"])
    scaled = specs["ScaledObject"]
    assert f'service="{scraped}"' in scaled["triggers"][0]["metadata"]["query"]
    cluster.kubectl("get", "--namespace=fpga", "deployment", scaled["scaleTargetRef"]["name"])


def mounted_certificate(cluster, release):
    volumes = deployment(cluster, release)["template"]["spec"]["volumes"]
    (name,) = (volume["secret"]["secretName"] for volume in volumes if volume["name"] == "tls")
    secrets = {each["metadata"]["name"]: each for each in cluster.objects(release, "secrets")}
    return name, secrets[name]["data"]


def test_by_default_the_gateway_prometheus_and_clients_can_check_a_certificate(cluster, tmp_path):
    found = settings(deployment(cluster, "edge")["template"]["spec"])
    assert found["PAIRINGD_TLS_CERT"] and "PAIRINGD_BEHIND_TLS_PROXY" not in found
    secret, files = mounted_certificate(cluster, "edge")
    (tmp_path / "tls.crt").write_bytes(base64.b64decode(files["tls.crt"]))
    (public,) = cluster.objects("edge", "configmaps")
    (tmp_path / "ca.crt").write_text(public["data"]["ca.crt"])

    def holds_for(host):
        flags = ["-x509_strict", "-CAfile", tmp_path / "ca.crt", "-verify_hostname", host]
        return not run("openssl", "verify", *flags, tmp_path / "tls.crt", check=False).returncode

    for service in cluster.objects("edge", "services"):
        for suffix in "", ".edge", ".edge.svc", ".edge.svc.cluster.local":
            assert holds_for(service["metadata"]["name"] + suffix)
    assert not holds_for("another.edge")
    validation = cluster.objects("edge", "BackendTLSPolicy")[0]["spec"]["validation"]
    assert holds_for(validation["hostname"])
    assert validation["caCertificateRefs"][0]["name"] == public["metadata"]["name"]
    (scrape,) = cluster.objects("edge", "ServiceMonitor")[0]["spec"]["endpoints"]
    assert scrape["scheme"] == "https" and holds_for(scrape["tlsConfig"]["serverName"])
    assert scrape["tlsConfig"]["ca"]["secret"] == {"name": secret, "key": "ca.crt"}
    assert base64.b64decode(files["ca.crt"]).decode() == public["data"]["ca.crt"]


def test_an_upgrade_keeps_the_certificate(cluster):
    before = mounted_certificate(cluster, "cpu")
    helm("upgrade", cluster.flag, "--namespace=cpu", "cpu", values=OPEN | {"threads": 3})
    assert mounted_certificate(cluster, "cpu") == before


def test_cleartext_is_served_only_where_tls_is_said_to_end_elsewhere(cluster):
    found = settings(deployment(cluster, "emulated")["template"]["spec"])
    assert found["PAIRINGD_BEHIND_TLS_PROXY"] == "true" and "PAIRINGD_TLS_CERT" not in found


def test_without_keys_the_service_is_told_every_name_that_leads_to_it(cluster):
    found = settings(deployment(cluster, "edge")["template"]["spec"])
    expected = {"edge-pairingd", "edge-pairingd.edge.svc.cluster.local", "rest.example.com"}
    assert expected <= set(found["PAIRINGD_ALLOW_HOST"].split(","))


def test_envoy_gateway_is_told_not_to_end_long_calls_where_it_is_installed(cluster):
    (policy,) = cluster.objects("fpga", "BackendTrafficPolicy")
    (target,) = policy["spec"]["targetRefs"]
    cluster.kubectl("get", "--namespace=fpga", target["kind"], target["name"])
    assert policy["spec"]["timeout"] == {"http": {"requestTimeout": "0s"}}
    assert "BackendTrafficPolicy" not in render(RELEASES["fpga"])
    forced = {"gateway": RELEASES["fpga"]["gateway"] | {"envoyPolicy": True}}
    assert "BackendTrafficPolicy" in render(RELEASES["fpga"] | forced)


def test_an_upgrade_keeps_the_autoscalers_count(cluster):
    cluster.kubectl("scale", "--namespace=fpga", "deployment", "--all", "--replicas=7")
    helm(
        "upgrade",
        cluster.flag,
        "--namespace=fpga",
        "fpga",
        values=RELEASES["fpga"] | {"threads": 8},
    )
    spec = deployment(cluster, "fpga")
    assert (spec["replicas"], settings(spec["template"]["spec"])["PAIRINGD_THREADS"]) == (7, "8")


def test_the_autoscalers_query_is_the_mean_wait_and_zero_when_idle(tmp_path):
    query = render(RELEASES["fpga"])["ScaledObject"]["spec"]["triggers"][0]["metadata"]["query"]
    series = 'pairingd_queue_duration_seconds_{}{{namespace="{}", service="pairingd-pods"}}'
    case = {
        "interval": "15s",
        "input_series": [
            {"series": series.format("sum", "pairingd"), "values": "0+30x20 600x20"},
            {"series": series.format("count", "pairingd"), "values": "0+60x20 1200x20"},
            {"series": series.format("sum", "another"), "values": "0+99x40"},
        ],
        "promql_expr_test": [
            {"expr": query, "eval_time": at, "exp_samples": [{"labels": "{}", "value": value}]}
            for at, value in (("4m", 0.5), ("9m", 0))
        ],
    }
    (tmp_path / "test.yml").write_text(yaml.safe_dump({"tests": [case]}))
    tmp_path.chmod(0o755)
    assert "SUCCESS" in promtool(tmp_path, "test", "rules", "test.yml")


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({}, "one of keys.secret and keys.disabled"),
        ({"keys": {"secret": "keys", "disabled": True}}, "one of keys.secret and keys.disabled"),
        (OPEN | {"replica": 3}, "replica"),
        (OPEN | {"threads": 0}, "threads"),
        (OPEN | {"autoscaling": {"enabled": True}}, "serviceMonitor.enabled"),
        (OPEN | {"tls": {"secret": "a"}, "serviceMonitor": {"enabled": True}}, "tls.serverName"),
        (OPEN | {"tls": {"secret": "a", "endsElsewhere": True}}, "only one of tls.secret"),
        (OPEN | {"gateway": {"parentRefs": [{"name": "edge"}]}}, "gateway.restHostname"),
    ],
)
def test_bad_values_are_refused_by_name(values, complaint):
    done = helm("template", values=values, check=False)
    assert done.returncode and complaint in done.stderr


@pytest.mark.parametrize("tls", [{}, {"endsElsewhere": True}], ids=["own", "elsewhere"])
def test_an_authority_runs_apart_from_the_pairing_service(cluster, tls):
    name = f"authority{len(tls)}"
    authority = {"secret": "share", "issuer": "https://login.example.com", "audience": "pairingd"}
    values = {"authority": authority | {"hasClientSecret": True}, "tls": tls}
    values |= {"gateway": GATEWAY, "serviceMonitor": {"enabled": True}}
    cluster.kubectl("create", "namespace", name)
    cluster.kubectl("label", "namespace", name, "pod-security.kubernetes.io/warn=restricted")
    done = helm("install", cluster.flag, f"--namespace={name}", name, values=values)
    assert "PodSecurity" not in done.stderr
    template = deployment(cluster, name)["template"]
    (container,) = template["spec"]["containers"]
    assert container["args"] == ["authority", "serve"]
    found = settings(template["spec"])
    assert found.keys() <= {option.envvar for option in serve_authority.params}
    assert ("PAIRINGD_TLS_CERT" in found) != ("PAIRINGD_BEHIND_TLS_PROXY" in found)
    folders = tuple(mount["mountPath"] for mount in container["volumeMounts"])
    assert all(value.startswith(folders) for value in found.values() if value.startswith("/"))
    (service,) = cluster.objects(name, "services")
    assert service["spec"]["selector"].items() <= template["metadata"]["labels"].items()
    (port,) = service["spec"]["ports"]
    assert str(port["port"]) == found["PAIRINGD_PORT"]
    assert (
        cluster.objects(name, "ServiceMonitor")[0]["spec"]["endpoints"][0]["port"] == port["name"]
    )
    assert cluster.objects(name, "HTTPRoute") and not cluster.objects(name, "GRPCRoute")
