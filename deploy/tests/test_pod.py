"""The chart's pod, with Docker as the kubelet: its commands, settings, mounts and probes."""

import os
import random
import secrets
import ssl
from contextlib import ExitStack, suppress

import httpx

from rig.certificate import self_signed
from rig.chart import render
from rig.commands import PATIENCE, docker, image, inspect, published, run, wait_for
from rig.load import batch

VALUES = {
    "keys": {"secret": "keys"},
    "tls": {"secret": "tls"},
    "emulated": {"profiles": ["eta1223"]},
    "drain": {"delaySeconds": 5},
}


def start(cleanup, pod, container, volumes):
    """Runs one container of a pod, and gives its name."""
    name = f"pairingd-test-{secrets.token_hex(4)}"
    entry, *arguments = container.get("command", [None])
    cleanup.callback(docker, "rm", "--force", name, check=False)
    docker(
        *("run", "--detach", f"--name={name}", "--read-only", "--cap-drop=ALL"),
        "--user={runAsUser}:{runAsGroup}".format(**pod["securityContext"]),
        f"--memory={container['resources']['limits']['memory'].removesuffix('i')}",
        *("--env={name}={value}".format(**variable) for variable in container.get("env", [])),
        *(f"--publish=127.0.0.1::{port['containerPort']}" for port in container.get("ports", [])),
        *(f"--volume={volumes / m['name']}:{m['mountPath']}" for m in container["volumeMounts"]),
        *([f"--entrypoint={entry}"] if entry else []),
        *(image("pairingd"), *arguments),
    )
    return name


def test_the_pod_serves_on_its_sidecar_with_keys_and_tls_and_drains(tmp_path):
    pod = render(VALUES)["Deployment"]["spec"]["template"]["spec"]
    (sidecar,), (service,) = pod["initContainers"], pod["containers"]
    for volume in pod["volumes"]:
        (tmp_path / volume["name"]).mkdir()
    certificate, _ = self_signed(tmp_path / "tls")
    key = docker(
        *("run", "--rm", "--network=none", f"--user={os.getuid()}", f"--volume={tmp_path}:/files"),
        *(image("pairingd"), "keygen", "alice", "--file=/files/keys/keys.json"),
    )
    run("chmod", "-R", "a+rwX", *tmp_path.iterdir())
    trust = ssl.create_default_context(cafile=certificate)

    with ExitStack() as cleanup:
        card = start(cleanup, pod, sidecar, tmp_path)
        started = sidecar["startupProbe"]["exec"]["command"]
        wait_for(
            lambda: not run("docker", "exec", card, *started, check=False).returncode, "a card"
        )
        name = start(cleanup, pod, service, tmp_path)
        ports = {port["name"]: published(name, port["containerPort"]) for port in service["ports"]}
        http = cleanup.enter_context(httpx.Client(verify=trust, timeout=PATIENCE, trust_env=False))

        def probe(kind):
            ask = service[f"{kind}Probe"]["httpGet"]
            with suppress(httpx.TransportError):
                return http.get(f"{ask['scheme']}://{ports[ask['port']]}{ask['path']}").status_code
            assert inspect(name)["State"]["Running"], run("docker", "logs", name)
            return None

        wait_for(lambda: probe("startup") == 200, "the service")
        assert probe("liveness") == probe("readiness") == 200
        ready = 'pairingd_card_state{device="card0",state="ready"} 1'
        wait_for(lambda: ready in http.get(f"https://{ports['admin']}/metrics").text, "its card")

        pairs, expected = batch("ss1223", 3, random.Random(0))
        url = f"https://{ports['rest']}/v1/pairings"
        body = {"curve": "ss1223", "backend": "fpga", "pairs": pairs}
        assert http.post(url, json=body).status_code == 401
        results = http.post(url, json=body, headers={"authorization": f"Bearer {key}"}).json()
        assert [item.get("gt") or item["error"]["code"] for item in results["results"]] == expected

        reply = http.get(
            f"https://{ports['rest']}/v1/indexes", headers={"authorization": f"Bearer {key}"}
        )
        assert (reply.status_code, reply.json()["error"]["code"]) == (503, "store_unavailable")

        docker("kill", "--signal=TERM", name)
        wait_for(lambda: probe("readiness") == 503, "the drain")
        assert probe("liveness") == 200
        assert docker("wait", name) == "0"
