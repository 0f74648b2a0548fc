"""A key that a call carried, and the secret that it gave, leave no copy in the service's memory."""

import ssl
from contextlib import ExitStack, suppress
from pathlib import Path

import grpc
import pytest

from pairingd import Client, Curve
from pairingd._proto.pairingd_pb2 import PairRequest
from support.peers import posted
from support.rpc import failure, stub
from support.service import Service, wait_for
from support.tls import self_signed

CURVE = Curve("bls12-381")


def copies(service, secrets):
    """Which of these pieces, as bytes or in hexadecimal, each writable mapping holds."""
    process, found = Path(f"/proc/{service.process.pid}"), []
    pieces = {
        (name, start, form): piece
        for name, secret in secrets.items()
        for start in (8, len(secret) - 24)
        for part in [secret[start : start + 16]]
        for form, piece in [("bytes", part), ("hex", part.hex().encode())]
    }
    with (process / "mem").open("rb", 0) as memory, (process / "pagemap").open("rb", 0) as pages:
        for line in (process / "maps").read_text().splitlines():
            span, rights, *_ = line.split()
            start, end = (int(address, 16) for address in span.split("-"))
            for at in range(start, end, 4 << 20) if "w" in rights else ():
                size = min(end - at, 4 << 20)
                with suppress(OSError):  # It has just been unmapped.
                    pages.seek(at // 512)
                    if any(flags & 0xC0 for flags in pages.read(size // 512)[7::8]):
                        memory.seek(at)
                        content = memory.read(size)
                        found += [(*key, line) for key, piece in pieces.items() if piece in content]
    return found


def secrets_of(seed):
    key = CURVE.g2.multiply(CURVE.g2.generator, 2**200 + seed)
    return {"key": key, "value": CURVE.pair(CURVE.g1.generator, key)}


def assert_forgotten(service, secrets):
    with suppress(AssertionError):
        wait_for(lambda: not copies(service, secrets), seconds=15)
    assert copies(service, secrets) == []


@pytest.fixture(scope="module", params=["cleartext", "tls"])
def served(request, tmp_path_factory):
    cert, key = self_signed(tmp_path_factory.mktemp("tls"))
    is_tls = request.param == "tls"
    flags = ["--tls-cert", cert, "--tls-key", key] if is_tls else []
    with Service("--threads=1", *flags, verify=ssl.create_default_context(cafile=cert)) as service:
        try:
            Path(f"/proc/{service.process.pid}/mem").open("rb").close()
        except PermissionError:
            pytest.skip("this system does not let a process read its child's memory")
        yield service, cert if is_tls else None


def test_open_connections_keep_nothing_of_their_calls(served):
    service, cert = served
    g1, secrets = CURVE.g1.generator, {}
    with ExitStack() as stack:
        trust = grpc.ssl_channel_credentials(cert.read_bytes()) if cert else None
        for seed, count in enumerate([300, 1]):
            # Each call has a key and a connection of its own, so that none covers another's tracks.
            rest, unary, streamed, refused, trapdoor = (secrets_of(10 * seed + n) for n in range(5))
            client = stack.enter_context(Client(service.url, ca_file=cert))
            assert (
                list(client.pairings("bls12-381", [(g1, rest["key"])] * count))[-1] == rest["value"]
            )
            rpcs = [stack.enter_context(stub(service, trust)) for _ in range(3)]
            requests = [
                PairRequest(curve="bls12-381", pairs=[{"g1": g1, "g2": each["key"]}] * count)
                for each in (unary, streamed, refused)
            ]
            assert rpcs[0].Pair(requests[0]).results[-1].gt == unary["value"]
            assert next(rpcs[1].PairStream(iter(requests[1:2]))).results[0].gt == streamed["value"]
            lost = rpcs[2].channel.unary_unary("/no/method")
            assert failure(lost, requests[2].SerializeToString())[0] == "UNIMPLEMENTED"
            assert service.post("nothing", g2=[refused["key"].hex()] * count).status_code == 404

            index = {"curve": "bls12-381", "group": "g1", "tag_bytes": 16}
            service.http.put("/v1/indexes/mail", json=index).raise_for_status()
            entries = [{"g1": g1.hex(), "tag": "00" * 16}]
            service.answer("indexes/mail/add", documents=[{"id": "1", "entries": entries}])
            service.answer(
                "indexes/mail/search", trapdoors=[trapdoor["key"].hex()] * min(count, 20)
            )
            calls = {"rest": rest, "unary": unary, "stream": streamed, "refused": refused}
            for call, each in (calls | {"search": trapdoor}).items():
                secrets |= {f"{name} of {call}, {count}": secret for name, secret in each.items()}
        assert_forgotten(service, secrets)


def test_the_scan_finds_an_unfinished_upload_until_its_caller_leaves(service):
    secrets = secrets_of(99)
    with posted(service, b'{"g2": "' + secrets["key"].hex().encode(), length=999):
        wait_for(lambda: copies(service, secrets), seconds=60)
    assert_forgotten(service, secrets)
