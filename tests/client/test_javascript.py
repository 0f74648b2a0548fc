"""The JavaScript client: as npm packs it, in Node, and in a page of another origin."""

import shutil
import subprocess

import pytest

from support.javascript import PACKAGE, needs_wasm, serving_package
from support.programs import program
from support.proxy import Proxy
from support.service import PATIENCE, ROOT, Service, environment, pairingd


def run(name, *arguments, cwd, **variables):
    options = {"env": environment(**variables), "text": True, "timeout": PATIENCE}
    done = subprocess.run([program(name), *arguments], cwd=cwd, capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's project, with the packed client installed and the package's tests beside it."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    offline = {"npm_config_offline": "true", "npm_config_cache": str(folder / "cache")}
    archive = run("npm", "pack", "--silent", PACKAGE, cwd=folder, **offline).strip()
    run("npm", "install", "--no-audit", "--no-fund", archive, cwd=folder, **offline)
    shutil.copytree(PACKAGE / "test", folder / "test")
    return folder


@pytest.fixture(scope="module")
def origin():
    with serving_package() as origin:
        yield origin


def test_it_cuts_retries_and_encodes(project):
    assert "# fail 0" in run("node", "--test-reporter=tap", "test/sending.test.js", cwd=project)


def test_it_calls_every_route(project, tmp_path):
    with Service("--max-pairs=100", f"--store=sqlite:///{tmp_path}/store") as service:
        places = {"PAIRINGD_URL": service.url, "PAIRINGD_VECTORS": str(ROOT / "tests/vectors")}
        report = run("node", "--test-reporter=tap", "test/service.test.js", cwd=project, **places)
    assert "# pass 6" in report


def test_it_encrypts_to_names(project):
    needs_wasm()
    vectors = {"PAIRINGD_VECTORS": str(ROOT / "tests/vectors")}
    assert "# pass 5" in run(
        "node", "--test-reporter=tap", "test/ibe.test.js", cwd=project, **vectors
    )


def from_a_page(browser, origin, url, key=None):
    """The message of the error that a page of `origin` gets, or its bad item's code."""
    script = """async ([url, apiKey]) => {
        const { Client } = await import("/src/index.js");
        const client = new Client(url, { apiKey: apiKey ?? undefined, retries: 0 });
        const call = client.pairings({ curve: "bn254", pairs: [{ g1: "00", g2: "00" }] });
        return call.then(([result]) => result.error.code, (error) => error.message);
    }"""
    with browser.new_page() as page:
        page.goto(origin)
        return page.evaluate(script, [url, key])


def test_a_page_calls_from_another_origin(browser, origin, tmp_path):
    key = pairingd("keygen", "web", "--file", tmp_path / "keys").stdout.strip()
    with Service("--cors-origin", origin, "--api-keys", tmp_path / "keys") as service:
        # Only with the CORS headers on an error can the page read why it was refused.
        assert "Bearer" in from_a_page(browser, origin, service.url)
        assert from_a_page(browser, origin, service.url, key) == "bad_encoding"


def test_a_page_is_told_what_a_closed_service_needs(browser, origin, service):
    assert f"--cors-origin {origin}" in from_a_page(browser, origin, service.url)


def test_node_sends_nothing_for_loopback_to_a_proxy(project, service):
    script = """
        import { Client } from "pairingd";
        const client = new Client(process.argv[1], { retries: 0, timeoutMs: 60000 });
        const [result] = await client.pairings({ curve: "bn254", pairs: [{ g1: "00", g2: "00" }] });
        console.log(result.error.code, await client.indexes.get("none").catch((e) => e.code));
    """
    with Proxy() as proxy:
        variables = {"NODE_USE_ENV_PROXY": "1", **proxy.variables}
        arguments = "--input-type=module", "--eval", script, service.url
        assert run("node", *arguments, cwd=project, **variables) == "bad_encoding not_found\n"
    assert proxy.requests == []
