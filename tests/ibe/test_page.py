"""The example page, in Chromium, at three servers and `oidc-provider-mock`."""

from playwright.sync_api import expect

from support.authority import BOB, Deployment, mock_provider
from support.javascript import needs_wasm, serving_package

expect.set_options(timeout=60_000)


def test_it_logs_in_encrypts_and_decrypts_and_no_secret_leaves(browser, tmp_path):
    needs_wasm()
    deployment, sent = Deployment(tmp_path, 3, 2), []
    authority = deployment.authority
    with (
        mock_provider(tmp_path) as issuer,
        deployment.serving([1, 3], issuer),
        serving_package() as origin,
        browser.new_page() as page,
    ):
        # The provider's page takes its style from the internet.
        page.route("https://**", lambda route: route.abort())
        page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
        page.goto(f"{origin}/example/", wait_until="networkidle")
        page.set_input_files("#authority", deployment.file)
        expect(page.locator("#fingerprint")).to_contain_text(authority.fingerprint)
        page.click("#login")
        page.get_by_role("button", name=BOB).click()
        expect(page.locator("#name")).to_have_text(f"You are {BOB}.")
        expect(page.locator("#problem")).to_contain_text(f"server 2 ({deployment.urls[1]}) cannot")
        assert page.url == f"{origin}/example/"
        assert page.evaluate("Object.keys({...sessionStorage, ...localStorage}).sort()") == [
            "attempts",
            "authority",
        ]

        requests = len(sent)
        page.fill("#message", "<b>héllo</b>")
        page.click("#encrypt")
        page.click("#decrypt")
        expect(page.locator("#plaintext")).to_have_text("<b>héllo</b>")
        assert len(sent) == requests
        page.screenshot(path=tmp_path / "page.png")
        key = authority.issue(BOB, deployment.shares)
        assert key.decrypt(page.input_value("#ciphertext").encode()).decode() == "<b>héllo</b>"

        # Server 2 comes back, and passes off the first one's part as its own.
        first, second = (f"{url}/v1/ibe/key" for url in deployment.urls[:2])
        page.route(second, lambda route: route.continue_(url=first))
        page.fill("#ciphertext", authority.encrypt(b"old", BOB, armor=True, epoch=2000).decode())
        page.click("#decrypt")
        expect(page.locator("#plaintext")).to_have_text("old")
        expect(page.locator("#problem")).to_contain_text(f"server 2 ({deployment.urls[1]}) lied")
        page.fill("#ciphertext", authority.encrypt(b"hers", "eve", armor=True).decode())
        page.click("#decrypt")
        expect(page.locator("#problem")).to_contain_text(f"not for {BOB}")
    assert not [request for request in sent if "AGE-" in request.upper()]
