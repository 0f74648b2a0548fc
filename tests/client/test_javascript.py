"""The JavaScript client: as npm packs it, in Node, and in a page of another origin."""

import functools
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from support.programs import program
from support.proxy import Proxy
from support.service import PATIENCE, ROOT, Service, environment, pairingd

PACKAGE = ROOT / "clients/javascript"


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
    handler = functools.partial(SimpleHTTPRequestHandler, directory=PACKAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_cuts_retries_and_encodes(project):
    assert "# fail 0" in run("node", "--test-reporter=tap", "test/sending.test.js", cwd=project)


def test_it_calls_every_route(project, tmp_path):
    with Service("--max-pairs=100", f"--store=sqlite:///{tmp_path}/store") as service:
        places = {"PAIRINGD_URL": service.url, "PAIRINGD_VECTORS": str(ROOT / "tests/vectors")}
        report = run("node", "--test-reporter=tap", "test/service.test.js", cwd=project, **places)
    assert "# pass 5" in report


def test_the_example_page_decrypts_from_another_origin(browser, origin, tmp_path):
    key = pairingd("keygen", "web", "--file", tmp_path / "keys").stdout.strip()
    with Service("--cors-origin", origin, "--api-keys", tmp_path / "keys") as service:
        page = browser.new_page()
        page.goto(f"{origin}/example/")
        page.fill("#url", service.url)
        page.click("#encrypt")
        # Only with the CORS headers on an error can the page read why it was refused.
        expect(page.locator("#problem")).to_contain_text("Bearer")
        page.fill("#key", key)
        page.fill("#message", "<b>héllo</b>")
        page.click("#encrypt")
        expect(page.locator("#ciphertext")).not_to_have_value("")
        page.click("#decrypt")
        expect(page.locator("#plaintext")).to_have_text("<b>héllo</b>")
        page.screenshot(path=tmp_path / "page.png")
        page.fill("#reader", "eve@example.org")
        page.click("#decrypt")
        expect(page.locator("#problem")).to_contain_text("not for this name")
        page.close()


def test_the_page_is_told_what_a_closed_service_needs(browser, origin, service):
    page = browser.new_page()
    page.goto(f"{origin}/example/")
    page.fill("#url", service.url)
    page.click("#encrypt")
    expect(page.locator("#problem")).to_contain_text(f"--cors-origin {origin}")
    page.close()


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
