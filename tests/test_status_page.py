"""The status page, in headless Chromium. PAIRINGD_SCREENSHOT names a file for a picture of it."""

import os
import re

from playwright.sync_api import expect

from pairingd import Client
from support.archives import letters, new_archive
from support.data import generators
from support.keys import keygen, revoke
from support.service import Service

expect.set_options(timeout=60_000)


def sign_in(page, key):
    page.fill("#key", key)
    page.click("#sign-in")


def test_latency_is_one_line_across_idle_seconds(browser, service):
    page = browser.new_page()
    page.goto(service.url)
    for _ in range(2):
        service.answer("pairings", curve="bn254", pairs=[generators("bn254")[0]])
        page.wait_for_timeout(2500)
    expect(page.locator("#latency polyline")).to_have_count(2)
    expect(page.locator("#latency polyline").first).to_have_attribute("points", re.compile(" "))
    expect(page.locator("#latency .legend")).to_contain_text("median: ")
    page.close()


def test_it_shows_the_cards_plots_their_work_and_runs_a_batch(browser, tmp_path):
    flags = ["--emulate=eta163", f"--card=unix:{tmp_path}/<b>absent", "--replica=<i>east</i>"]
    with Service(*flags) as service:
        service.wait_for_state("card1", "ready")
        page, requests, errors = browser.new_page(viewport={"width": 1000, "height": 900}), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(service.url)
        expect(page.locator("#devices td:nth-child(2)")).to_have_text(["ready", "offline", "ready"])
        expect(page.locator("#replica")).to_have_text("<i>east</i>")
        expect(page.locator("b, i")).to_have_count(0)

        page.select_option("#curve", "ss163")
        page.select_option("#backend", "fpga")
        page.fill("#pairs", "60")
        page.click("#run")
        expect(page.locator("#answer")).to_contain_text("60 answered by card1")
        expect(page.locator("#answer")).to_contain_text(generators("ss163")[1])
        expect(page.locator("#devices tr:last-child td:nth-child(5)")).to_have_text("60")
        expect(page.locator("#plot .legend")).to_contain_text("card1")
        service.post("pairings", curve="none")
        expect(page.locator("#refusals .legend")).to_contain_text("bad_request")
        expect(page.locator("#totals")).to_have_text("2 requests, 1 refused")
        expect(page.locator("#latency polyline")).to_have_count(2)
        expect(page.locator("#queue polyline")).to_have_count(1)
        points = page.locator("#plot polyline").last.get_attribute("points").split()
        assert len({point.split(",")[1] for point in points}) > 1
        page.screenshot(path=os.environ.get("PAIRINGD_SCREENSHOT", tmp_path / "status.png"))
        assert not errors
        assert all(url.startswith(service.url) for url in requests)
        page.close()


def test_it_asks_for_a_key_shows_tenants_to_an_admin_and_warns_of_a_bad_key_file(browser, tmp_path):
    file = tmp_path / "keys"
    user, admin = keygen(file, "alice"), keygen(file, "ops", "--admin")
    with Service("--api-keys", file, key=user) as service:
        service.answer("pairings", curve="bn254", pairs=[generators("bn254")[0]] * 3)
        page = browser.new_page()
        page.goto(service.url)
        expect(page.locator("#key-hint")).to_contain_text("Enter an API key")
        expect(page.locator("#problem")).to_be_hidden()
        expect(page.locator("main")).to_be_hidden()
        sign_in(page, "wrong")
        expect(page.locator("#key-hint")).to_contain_text("That key was refused")
        sign_in(page, user)
        expect(page.locator("#devices")).to_contain_text("cpu")
        expect(page.locator("#tenant-section")).to_be_hidden()
        expect(page.locator("#metrics")).to_be_hidden()
        assert "ops" not in service.http.get("/v1/activity").text
        sign_in(page, admin)
        expect(page.locator("#tenants td:nth-child(1)")).to_have_text(["alice", "ops"])
        expect(page.locator("#tenants td:nth-child(3)")).to_have_text(["3", "0"])
        with page.expect_popup() as metrics:
            page.click("#metrics")
        expect(metrics.value.locator("body")).to_contain_text("pairingd_pairings_total")

        good = file.read_text()
        file.write_text(good.replace('"admin"', '"<b>admin"'))
        expect(page.locator("#banners")).to_contain_text("keys[0].<b>admin")
        file.write_text(good)
        expect(page.locator("#banners")).to_be_empty()
        page.close()


def test_it_shows_an_admin_what_each_tenant_stores_and_how_long_searches_take(browser, tmp_path):
    file = tmp_path / "keys"
    user, admin = keygen(file, "alice"), keygen(file, "ops", "--admin")
    with Service("--api-keys", file, f"--store=sqlite:///{tmp_path}/store", key=user) as service:
        with Client(service.url, api_key=user) as client:
            archive = new_archive(client)
            archive.add(letters("lunch", *["dinner"] * 498))
            archive.add(letters("lunch again", first=499))
            assert len(archive.search("lunch")) == 2
        page = browser.new_page()
        page.goto(service.url)
        sign_in(page, admin)
        size = re.compile(r"^0\.\d*[1-9]")
        expect(page.locator("#storage td")).to_have_text(
            ["alice", size, "0%", "1", "500", "2", "2"]
        )
        expect(page.locator("#archive-searches")).to_have_text(re.compile(r": 1, in [\d.,]+ ms"))
        revoke(file, user)
        expect(page.locator("#storage")).to_contain_text("alice (departed)")
        page.screenshot(path=tmp_path / "storage.png", full_page=True)
        page.close()


def test_the_docs_need_no_other_site(browser, service):
    page, requests = browser.new_page(), []

    def pass_only_ours(route):
        requests.append(route.request.url)
        route.continue_() if route.request.url.startswith(service.url) else route.abort()

    page.route("**/*", pass_only_ours)
    page.goto(f"{service.url}/docs")
    expect(page.locator('[data-path="/v1/pairings"]')).to_be_visible()
    assert all(url.startswith(service.url) for url in requests)
    page.close()


def test_a_page_from_another_origin_cannot_drain_a_card(browser, service, tmp_path):
    with Service(f"--card=unix:{tmp_path}/absent") as victim:
        page = browser.new_page()
        page.goto(f"{service.url}/healthz")
        page.evaluate(
            "url => fetch(url, {method: 'POST', mode: 'no-cors'}).catch(() => {})",
            f"{victim.url}/v1/devices/card0/drain",
        )
        assert victim.metric("pairingd_refusals_total", code="forbidden") == 1
        assert victim.devices()["card0"]["state"] != "draining"
        page.close()
