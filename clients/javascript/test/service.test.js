// Every route, against a real service. tests/client/test_javascript.py starts it, with a limit of
// 100 pairs a request, and names it in PAIRINGD_URL.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, fromHex, toHex } from "pairingd";

const vectors = JSON.parse(readFileSync(`${process.env.PAIRINGD_VECTORS}/bls12-381.json`));
const { g1: P, g2: Q } = vectors.cases.find(({ a, b }) => BigInt(a) === 1n && BigInt(b) === 1n);
const curve = "bls12-381";
const client = new Client(process.env.PAIRINGD_URL);
const bytes = (text) => new TextEncoder().encode(text);
const verdicts = (results) => results.map(({ ok, error }) => error?.code ?? ok);
const each = { reject: false };

async function points(items, options) {
  return (await client.points({ curve, points: items, compress: true, ...options })).map(
    ({ point }) => point,
  );
}

test("pairings, products and checks", async () => {
  const pairs = vectors.cases.map(({ g1, g2 }) => ({ g1: fromHex(g1), g2 }));
  const results = await client.pairings({ curve, pairs: [...pairs, { g1: "zz", g2: Q }] });
  assert.deepEqual(
    results.map(({ gt, error }) => error?.code ?? toHex(gt)),
    [...vectors.cases.map(({ optimal_ate }) => optimal_ate), "bad_encoding"],
  );
  const [square] = await client.pairings({ curve, g2: Q, pairs: [{ g1: P, scalar: 2n }] });
  const twice = { pairs: [{}, {}] };
  const [product] = await client.products({ curve, g1: P, g2: Q, products: [twice] });
  assert.deepEqual(product.gt, square.gt);
  const checks = [twice, { pairs: [{}, { negate: true }] }];
  assert.deepEqual(verdicts(await client.checks({ curve, g1: P, g2: Q, checks }, each)), [
    false,
    true,
  ]);
  await assert.rejects(client.pairings({ curve: "p256", pairs: [] }), { code: "bad_request" });
});

test("BLS signatures", async () => {
  const [message, dst] = [bytes("hello"), "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_"];
  const [public_key] = await points([{ g1: P, scalar: 7n }]);
  const [signature] = await points([{ g2_message: message, scalar: 7n }], { dst });
  const signatures = [message, bytes("other")].map((message) => ({ signature, message }));
  const results = await client.verifyBls({ scheme: "basic", public_key, signatures }, each);
  assert.deepEqual(verdicts(results), [true, false]);
});

test("KZG openings of x + 2, with a setup whose secret is 5", async () => {
  const [tau_g2] = await points([{ g2: Q, scalar: 5n }]);
  const [commitment, proof] = await points([7n, 1n].map((scalar) => ({ g1: P, scalar })));
  const number = (value) => new Uint8Array(32).with(31, value);
  const openings = [5, 6].map((y) => ({ commitment, proof, z: number(3), y: number(y) }));
  assert.deepEqual(verdicts(await client.verifyKzg({ tau_g2, openings }, each)), [true, false]);
});

test("SM9's pairings, and a signature that gmalg made under the master key 2", async () => {
  const { cases } = JSON.parse(readFileSync(`${process.env.PAIRINGD_VECTORS}/sm9.json`));
  const [{ g1, g2, optimal_ate }] = cases;
  const [{ gt }] = await client.pairings({ curve: "sm9", pairs: [{ g1, g2 }] });
  assert.equal(toHex(gt), optimal_ate);
  const [master_public_key] = await points([{ g2, scalar: 2n }], { curve: "sm9" });
  const h = "57c45de56485bd8f47ef756aa572d0730fccf71395fffbf6153909b2f2d2988d";
  const s = fromHex("0299f5d33a473fdb60cdf403c5bf424dc4f60658c0c81efe3747700796112a3025");
  const message = bytes("hello");
  const signatures = ["Alice", "Bob"].map((identity) => ({ identity, message, h, s }));
  const results = await client.verifySm9({ master_public_key, signatures }, each);
  assert.deepEqual(verdicts(results), [true, false]);
});

test("a Groth16 proof, whose exponents say 24 * 2 = 2 * 3 + (1 + 6) * 5 + 1 * 7", async () => {
  const numbers = (point) => point.match(/.{96}/g).map((digits) => `${BigInt(`0x${digits}`)}`);
  const multiples = async (side, generator, scalars) => {
    const items = scalars.map((scalar) => ({ [side]: generator, scalar }));
    return (await points(items, { compress: false })).map((point) => numbers(toHex(point)));
  };
  const [one, vk_alpha_1, pi_a] = await multiples("g1", P, [1n, 2n, 24n]);
  const [pi_b, vk_beta_2, vk_gamma_2, vk_delta_2] = (
    await multiples("g2", Q, [2n, 3n, 5n, 7n])
  ).map(([x1, x0, y1, y0]) => [
    [x0, x1],
    [y0, y1],
  ]);
  const kind = { protocol: "groth16", curve: "bls12381" };
  const key = { vk_alpha_1, vk_beta_2, vk_gamma_2, vk_delta_2, IC: [one, one] };
  const proof = { ...kind, pi_a, pi_b, pi_c: one };
  const results = await client.verifyGroth16(
    {
      verification_key: { ...kind, nPublic: 1, ...key },
      proofs: [["6"], [7n], []].map((inputs) => ({ proof, public: inputs })),
    },
    each,
  );
  assert.deepEqual(verdicts(results), [true, false, "bad_encoding"]);
});

test("search, in a request and in a stored index", async () => {
  const dst = "KEYWORDS";
  const [g2] = await points([{ g2: Q, scalar: 3n }]);
  const words = ["red", "blue"].map((word) => ({ g1_message: bytes(word) }));
  const [red, blue] = await client.pairings({ curve, dst, g2, pairs: words, hash: "sha256" });
  const [trapdoor] = await points([words[0]], { dst });
  const reds = [0, 299, 300, 599];
  const entries = Array.from({ length: 600 }, (_, at) => ({
    g2,
    tag: (reds.includes(at) ? red : blue).tag,
  }));
  const spoilt = entries.slice(0, 301).with(250, { g2: "00", tag: red.tag });
  const found = await client.search({ curve, g1: trapdoor, entries: spoilt }, each);
  assert.deepEqual([found.matches, found.errors.map(({ index }) => index)], [[0, 299, 300], [250]]);

  const { indexes } = client;
  assert.equal((await indexes.create("mail", { curve, group: "g2" })).documents, 0);
  const documents = entries.map((entry, at) => ({ id: `é\0${at}`, entries: [entry] }));
  const bad = { id: "bad", entries: [spoilt[250]] };
  const refusal = await indexes.add("mail", { documents: [...documents, bad] }).catch((e) => e);
  assert.equal(refusal.code, "bad_encoding");
  const added = refusal.result;
  assert.deepEqual([added.added, added.position, added.errors[0].index], [600, 600, 600]);
  const ids = async (request) =>
    (await indexes.search("mail", { trapdoors: [trapdoor], ...request })).matches.map(({ id }) =>
      Number(id.slice(2)),
    );
  assert.deepEqual(await ids(), reds);
  assert.deepEqual(await ids({ after: 300, until: 599 }), [300]);
  assert.deepEqual(await ids({ after: 600 }), []);
  await assert.rejects(ids({ after: 601 }), { code: "stale_cursor" });
  const { cursor } = await indexes.search("mail", { trapdoors: [trapdoor], until: 10 });
  assert.deepEqual(await ids({ cursor }), reds.slice(1));
  assert.equal(await indexes.remove("mail", [documents[0].id, "absent"]), 1);
  const exported = [];
  for await (const { id } of indexes.documents("mail")) exported.push(id);
  assert.deepEqual(
    exported,
    documents.slice(1).map(({ id }) => id),
  );
  assert.equal((await indexes.list()).length, 1);
  await indexes.delete("mail");
  await assert.rejects(indexes.get("mail"), { code: "not_found" });
  await indexes.create("mail", { curve, group: "g2" });
  await assert.rejects(ids({ cursor }), { code: "stale_cursor" });
  await indexes.delete("mail");
});
