"""Each kernel that this processor has, and the choice among them. The others are skipped."""

import subprocess

import pytest

from pairingd import Curve, _native
from support import cargo
from support.service import Service, environment, pairingd

SUPPORTED = dict(_native.kernels())


def kernels(*names):
    lacking = "this processor lacks {}".format
    skip = pytest.mark.skipif
    return pytest.mark.parametrize(
        "kernel",
        [
            pytest.param(name, marks=skip(not SUPPORTED[name], reason=lacking(name)))
            for name in names
        ],
    )


@kernels("avx512-ifma", "avx512f", "avx2")
def test_a_kernel_agrees_with_the_portable_one(kernel):
    """`cargo test` runs the same tests on the model, which every processor has."""
    module = f"kernels::{kernel.replace('-', '_')}::"
    run = subprocess.run(
        [cargo.build("--test=batch"), "--ignored", module], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout
    assert f"{module}carry_corners ... ok" in run.stdout


@kernels(*SUPPORTED)
def test_a_forced_kernel_is_named_and_answers(kernel):
    curve = Curve("bn254")
    points = [curve.g1.multiply(curve.g1.generator, factor) for factor in range(1, 10)]
    pairs = [{"g1": point.hex(), "g2": curve.g2.generator.hex()} for point in points]
    with Service(f"--kernel={kernel}", "--threads=1") as service:
        assert service.devices()["cpu"]["kernel"] == kernel
        results = service.results("pairings", curve="bn254", pairs=pairs)
    expected = [curve.pair(point, curve.g2.generator).hex() for point in points]
    assert [result["gt"] for result in results] == expected


def test_the_quickest_kernel_is_chosen_unless_the_log_says_why_not():
    with Service("--threads=1") as service:
        [listening] = service.events("listening")
        passed_over = {event["kernel"]: event for event in service.events("kernel passed over")}
        chosen = service.devices()["cpu"]["kernel"]
    assert all("in a trial" in event["reason"] for event in passed_over.values())
    candidates = [name for name, has in SUPPORTED.items() if has and name not in passed_over]
    assert chosen == listening["kernel"] == candidates[0]


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("avx2", "lacks the instructions of the kernel avx2"),
        ("sse", "kernel must be one of avx512"),
    ],
)
def test_a_kernel_that_cannot_run_is_refused(kernel, message):
    flags = ["--port=0", "--grpc-port=0", "--no-discover", f"--kernel={kernel}"]
    run = pairingd("serve", *flags, env=environment(PAIRINGD_PORTABLE="1"))
    assert run.returncode != 0
    assert message in run.stderr
    assert "Traceback" not in run.stderr
