import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { inspect } from "node:util";

import { fromHex } from "pairingd";
import { Authority, Login, PrivateKey, Share } from "pairingd/ibe";

const vectors = JSON.parse(readFileSync(`${process.env.PAIRINGD_VECTORS}/ibe.json`, "utf8"));
const text = (bytes) => new TextDecoder().decode(bytes);
const { authority, shares } = Authority.create({ shares: 3 });
const bob = authority.issue("bob@example.com", shares.slice(1));

test("the vectors hold", () => {
  const stored = new Authority(JSON.stringify(vectors.authority));
  const day = new Date(vectors.epoch * 7 * 86_400_000);
  const two = vectors.shares.slice(1).map((share) => new Share(share));
  const key = stored.issue(vectors.name, two, { since: day, until: day });
  assert.ok(key.export().includes(vectors.private_key));
  assert.equal(stored.recipient(vectors.name), vectors.recipient);
  assert.equal(
    text(new PrivateKey(key.export()).decrypt(fromHex(vectors.file))),
    vectors.plaintext,
  );
});

test("a batch opens for its own names, and one bad file costs no other", () => {
  const to = (n) => (n % 20 ? ["Bob@example.com", `${n}`] : "eve@example.com");
  const messages = Array.from({ length: 130 }, (_, n) => ({ message: `é${n}`, to: to(n) }));
  const files = authority.encryptAll(messages, { armor: true });
  const results = bob.decryptAll([...files, files[1].slice(0, -40)], { reject: false });
  assert.deepEqual(
    results.map((each) => each.code ?? text(each)),
    [...messages.map(({ message }, n) => (n % 20 ? message : "wrong_key")), "damaged"],
  );
  assert.throws(() => bob.decryptAll(files), { name: "ItemsError" });
});

test("nothing is silently taken for something else", () => {
  const to = "bob@example.com";
  assert.throws(() => authority.encrypt(new Blob(["a"]), { to }), TypeError);
  assert.throws(() => authority.encrypt("a", { to: [undefined] }), TypeError);
  assert.throws(() => authority.encrypt("a", { to, epoch: -1 }), RangeError);
  assert.throws(() => authority.encrypt("a", { to: [] }), { code: "bad_name" });
  assert.throws(() => authority.issue(to, shares.slice(2)), { code: "bad_key" });
  assert.throws(() => Authority.create({ shares: 3, threshold: 257 }), RangeError);
});

test("secrets do not show", () => {
  for (const secret of [bob, shares[0]]) {
    const shown = inspect(secret, { showHidden: true, depth: 9 }) + JSON.stringify(secret);
    assert.ok(!shown.includes(secret.export().trim().slice(-20)));
  }
});

test("a token goes only to the server that it names", async () => {
  const urls = ["https://one.example", "https://two.example"];
  const token = (aud) => `e30.${btoa(JSON.stringify({ aud })).replace(/=/g, "")}.`;
  const served = Authority.create({ urls }).authority;
  const sent = {};
  const fetch = async (url, { headers }) => {
    sent[new URL(url).origin] = headers.authorization;
    return Response.json({ name: "bob", parts: "AAAA" });
  };
  const login = Login.withTokens(served, urls.map(token).reverse(), { fetch });
  await assert.rejects(login.fetchKey(), /server 1 \(https:\/\/one.example\) lied/);
  assert.deepEqual(sent, Object.fromEntries(urls.map((url) => [url, `Bearer ${token(url)}`])));
  assert.throws(() => Login.withTokens(served, [token(urls)]), /sole audience/);
});
