"""A real kube-apiserver over a real etcd, on loopback. It has no nodes and no controllers."""

import json
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from rig.certificate import self_signed
from rig.commands import run, wait_for

# The operators' own definitions are not part of this repository. These accept any fields.
CUSTOM_KINDS = {
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "ScaledObject": "keda.sh/v1alpha1",
    "HTTPRoute": "gateway.networking.k8s.io/v1",
    "GRPCRoute": "gateway.networking.k8s.io/v1",
    "BackendTLSPolicy": "gateway.networking.k8s.io/v1",
    "BackendTrafficPolicy": "gateway.envoyproxy.io/v1alpha1",
}


class Cluster:
    def __init__(self, config):
        self.flag = f"--kubeconfig={config}"
        self._cache = config.parent / "cache"

    def kubectl(self, *arguments, document=None, **options):
        text = json.dumps(document) if document else None
        flags = [self.flag, f"--cache-dir={self._cache}"]
        return run("kubectl", *flags, *arguments, input=text, **options)

    def objects(self, namespace, kind):
        listing = self.kubectl("get", kind, f"--namespace={namespace}", "--output=json")
        return json.loads(listing.stdout)["items"]


@contextmanager
def api_server(folder):
    store, peers, port = _free_ports(3)
    certificate, key = self_signed(folder)
    token = secrets.token_hex()
    (folder / "tokens").write_text(f"{token},test,test,system:masters\n")
    etcd = [
        *("etcd", f"--data-dir={folder}/etcd"),
        *(f"--{use}-client-urls=http://127.0.0.1:{store}" for use in ("listen", "advertise")),
        *(f"--{use}-peer-urls=http://127.0.0.1:{peers}" for use in ("listen", "initial-advertise")),
        f"--initial-cluster=default=http://127.0.0.1:{peers}",
    ]
    apiserver = [
        *("kube-apiserver", f"--etcd-servers=http://127.0.0.1:{store}", f"--secure-port={port}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
        *(f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}"),
        *(f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        *("--service-account-issuer=test", "--service-cluster-ip-range=10.96.0.0/24"),
        # The first needs an address beyond loopback, and the second a controller.
        *("--endpoint-reconciler-type=none", "--disable-admission-plugins=ServiceAccount"),
    ]
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(certificate)}
    config = {
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "config").write_text(json.dumps(config))
    cluster = Cluster(folder / "config")

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        processes = []
        for command in etcd, apiserver:
            processes.append(stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log)))
            stack.callback(processes[-1].kill)

        def ready():
            assert all(p.poll() is None for p in processes), (folder / "log").read_text()[-3000:]
            return not cluster.kubectl("get", "--raw=/readyz", check=False).returncode

        wait_for(ready, "the API server")
        for kind, version in CUSTOM_KINDS.items():
            cluster.kubectl("create", "--filename=-", document=_definition(kind, version))
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all", "--timeout=2m")
        yield cluster


def _free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in sockets]


def _definition(kind, api_version):
    group, version = api_version.split("/")
    plural = f"{kind.lower()}s".replace("policys", "policies")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved, for a test"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }
