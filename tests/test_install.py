"""Both packages as a user gets them, away from the checkout."""

import subprocess
import sys
import tarfile
import zipfile

import pytest

from support import conformance
from support.service import ROOT, Service

pytestmark = pytest.mark.slow

CLIENT = ROOT / "clients/python"


def maturin(project, *arguments):
    subprocess.run([sys.executable, "-m", "maturin", *arguments], cwd=project, check=True)


def wheel(project, folder):
    maturin(project, "build", "--release", "--quiet", "--out", folder)
    [built] = folder.glob("*-cp311-abi3-*.whl")
    with zipfile.ZipFile(built) as archive:
        assert shipped_sources(archive.namelist()) == sources(project)
    return built


def sdist(project, folder):
    # As `python -m build` does. `maturin sdist` leaves out optional crates, which cargo must find.
    maturin(project, "pep517", "write-sdist", "--sdist-directory", folder)
    [built] = folder.glob("*.tar.gz")
    with tarfile.open(built) as archive:
        assert not [name for name in archive.getnames() if name.endswith(".so")]
    return built


def git_url(project, _folder):
    return f"git+{ROOT.as_uri()}" + ("#subdirectory=clients/python" if project == CLIENT else "")


def sources(project):
    packages = [CLIENT / "pairingd"] + [ROOT / "service/pairingd_server"] * (project == ROOT)
    files = (path.relative_to(each.parent) for each in packages for path in each.rglob("*.py"))
    return shipped_sources(map(str, files))


def shipped_sources(names):
    ours = ("pairingd/", "pairingd_server/")
    return {n for n in names if n.startswith(ours) and n.endswith(".py") and "/_hw/" not in n}


@pytest.fixture(params=[wheel, sdist, git_url])
def install(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # The crates from the registry are then compiled only once.
    monkeypatch.setenv("CARGO_TARGET_DIR", str(ROOT / "native/target"))

    def install(project):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
        pip = [
            sys.executable,
            "-m",
            "pip",
            "--python",
            "venv",
            "install",
            "--quiet",
            "--no-compile",
        ]
        pins = ["--constraint", ROOT / "requirements.txt"]
        subprocess.run([*pip, *pins, request.param(project, tmp_path)], check=True)

    return install


def output(*command):
    return subprocess.check_output(command, text=True)


def test_the_full_package_serves_with_an_emulated_card(install, tmp_path):
    install(ROOT)
    # With an empty cache, the card can only come from the RTL in the package.
    alone = {"PYTHONPATH": "", "PAIRINGD_CACHE_DIR": str(tmp_path / "cache")}
    with Service("--emulate", env=alone, command=["venv/bin/pairingd"]) as service:
        service.wait_for_cards()
        profiles = [card.get("profile") for card in service.devices().values()]
        assert profiles[1:] == ["eta1223", "ate"]
        for curve in ("ss1223", "bn254a"):
            conformance.check_vectors(service, "fpga", curve)
        assert "<title>pairingd</title>" in service.http.get("/").text


USE = """
import importlib, importlib.util, pkgutil, sys
import pairingd
for module in pkgutil.walk_packages(pairingd.__path__, "pairingd."):
    if module.name != "pairingd.__main__":
        importlib.import_module(module.name)
assert not hasattr(pairingd._native, "Pool")
for absent in "pairingd_server", "fastapi", "starlette", "uvicorn", "sqlalchemy", "psycopg":
    assert not importlib.util.find_spec(absent), absent
curve = pairingd.Curve("bls12-381")
p, q = curve.g1.generator, curve.g2.generator
for url in sys.argv[1:]:
    print(pairingd.Client(url).pairings(curve.name, [q], g1=p, blind="g1") == [curve.pair(p, q)])
"""


def test_the_client_package_needs_nothing_of_the_service(install, service):
    install(CLIENT)
    urls = service.url, f"grpc://{service.grpc_address}"
    assert output("venv/bin/python", "-c", USE, *urls) == "True\nTrue\n"
    listed = output("venv/bin/pairingd", "--help").partition("Commands:")[2].splitlines()
    commands = {line.split()[0] for line in listed if line}
    assert {"pair", "index", "verify", "encrypt", "decrypt", "authority"} <= commands
    assert "serve" not in commands
    assert "documents" in output("venv/bin/pairingd", "index", "list", "--url", service.url)
