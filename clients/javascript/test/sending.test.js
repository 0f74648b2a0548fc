// Cutting, retrying and encoding, against a scripted `fetch`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Client, fromHex, ItemsError, toHex } from "pairingd";

const CURVE = "bls12-381";
const echo = ({ pairs }) => Response.json({ results: pairs.map(({ g1 }) => ({ gt: g1 })) });
const refusal = (status, code, headers) =>
  Response.json({ error: { code, message: "no" } }, { status, headers });
const numbered = (count) => Array.from({ length: count }, (_, at) => ({ g1: Uint8Array.of(at) }));

function scripted(answer, settings = {}, limits = { max_pairs: 10, max_body_bytes: 1000 }) {
  const sent = [];
  const fetch = async (url, { body, signal }) => {
    signal.throwIfAborted();
    if (url.endsWith("/v1/limits"))
      return limits ? Response.json(limits) : refusal(403, "forbidden");
    sent.push(JSON.parse(new TextDecoder().decode(body)));
    return answer(sent.at(-1), sent.length, signal);
  };
  return { client: new Client("http://127.0.0.1:1/", { fetch, ...settings }), sent };
}

test("a long call is cut, runs a few requests at a time, and keeps its order", async () => {
  let [running, most] = [0, 0];
  const slow = async (request, count) => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, count % 2 ? 20 : 1));
    running--;
    return echo(request);
  };
  const { client, sent } = scripted(slow, { concurrency: 3 });
  const results = await client.pairings({ curve: CURVE, pairs: numbered(95) });
  assert.deepEqual(
    results.map(({ gt }) => ({ g1: gt })),
    numbered(95),
  );
  assert.deepEqual([sent.length, most], [10, 3]);
});

test("a refused part is halved, and an item too large by itself fails alone", async () => {
  const { client } = scripted((request) =>
    request.pairs.length > 2 ? refusal(413, "too_large") : echo(request),
  );
  const pairs = numbered(9).with(4, { g1: new Uint8Array(600) });
  const results = await client.pairings({ curve: CURVE, pairs });
  assert.deepEqual(
    results.map(({ gt, error }) => error?.code ?? gt[0]),
    [0, 1, 2, 3, "too_large", 5, 6, 7, 8],
  );
});

test("it retries what may yet succeed, after the wait that was asked for", async () => {
  const answers = [
    () => refusal(429, "rate_limited", { "retry-after": "1" }),
    () => new Response("<html>", { status: 502 }),
    () => Promise.reject(new TypeError("fetch failed")),
    echo,
  ];
  const times = [];
  const { client } = scripted((request, count) => {
    times.push(performance.now());
    return answers[count - 1](request);
  });
  assert.equal((await client.pairings({ curve: CURVE, pairs: numbered(1) })).length, 1);
  assert.ok(times[1] - times[0] >= 1000);
});

for (const [answer, code, tries] of [
  [() => refusal(422, "bad_request"), "bad_request", 1],
  [() => refusal(429, "overloaded"), "overloaded", 2],
  [() => refusal(429, "overloaded", { "retry-after": "9999" }), "overloaded", 1],
  [() => new Response("<html>"), "bad_reply", 1],
  [() => Response.json({ results: [] }), "bad_reply", 1],
]) {
  test(`${code} is thrown after ${tries} of 2 tries`, async () => {
    const { client, sent } = scripted(answer, { retries: 1 });
    await assert.rejects(client.pairings({ curve: CURVE, pairs: numbered(1) }), { code });
    assert.equal(sent.length, tries);
  });
}

test("a sender's key, which may not read the limits, can add documents", async () => {
  const added = () => Response.json({ added: 1, errors: [], position: 7 });
  const { client } = scripted(added, {}, null);
  const outcome = await client.indexes.add("mail", { documents: [{ id: "a", entries: [] }] });
  assert.deepEqual(outcome, { added: 1, unchanged: 0, errors: [], position: 7 });
});

test("a signal ends a call that is waiting to retry", async () => {
  const caller = new AbortController();
  const { client, sent } = scripted(() => {
    setTimeout(() => caller.abort(), 10);
    return refusal(429, "overloaded", { "retry-after": "200" });
  });
  const call = client.pairings({ curve: CURVE, pairs: numbered(1) }, { signal: caller.signal });
  await assert.rejects(call, { name: "AbortError" });
  assert.equal(sent.length, 1);
});

test("after a failure, no more of the call is sent", async () => {
  const { client, sent } = scripted(
    (request, count) => (count === 1 ? refusal(403, "forbidden") : echo(request)),
    { concurrency: 2, batchSize: 1 },
  );
  await assert.rejects(client.pairings({ curve: CURVE, pairs: numbered(99) }), {
    code: "forbidden",
  });
  await new Promise((resolve) => setTimeout(resolve, 50));
  assert.ok(sent.length < 9);
});

test("bytes and numbers cannot be mistaken for one another", async () => {
  const { client, sent } = scripted(echo);
  const pairs = [
    { g1: Buffer.of(1, 2), scalar: Uint8Array.of(0x12) },
    { g1: Uint8Array.of(3).buffer, scalar: 18n },
  ];
  await client.pairings({ curve: CURVE, pairs });
  assert.deepEqual(sent[0].pairs, [
    { g1: "0x0102", scalar: "0x12" },
    { g1: "0x03", scalar: `0x${"12".padStart(64, "0")}` },
  ]);
  const word = client.pairings({ curve: CURVE, pairs: [{ g1_message: "cafe" }] });
  await assert.rejects(word, /g1_message takes bytes/);
  assert.equal(toHex(fromHex("0x00Ff")), "00ff");
  assert.throws(() => fromHex("0g"), TypeError);
});

test("bad settings and names are refused without a request, and no key is shown", async () => {
  assert.throws(() => new Client("127.0.0.1:8080"), /http:\/\//);
  assert.throws(() => new Client(undefined, { concurrency: 0 }), RangeError);
  assert.throws(
    () => new Client(undefined, { apiKey: "secret\nkey" }),
    (error) => !error.message.includes("secret"),
  );
  await assert.rejects(scripted(echo).client.indexes.delete(".."), { code: "bad_request" });
});

test("an item that cannot be written is named by its place in the call", async () => {
  const pairs = Array.from({ length: 2500 }, (_, i) => ({ scalar: i === 2400 ? 2 ** 60 : 1 }));
  await assert.rejects(scripted(echo).client.pairings({ curve: CURVE, pairs }), {
    name: "TypeError",
    message: /^pairs\[2400\]: scalar has a number/,
  });
  const products = [{ pairs: pairs.slice(2000) }];
  await assert.rejects(scripted(echo).client.products({ curve: CURVE, products }), {
    message: /^products\[0\]: pairs\[400\]: scalar/,
  });
});

test("a number that may have been rounded is never sent", async () => {
  const { client, sent } = scripted(echo);
  for (const number of [JSON.parse("13835017372499487413"), 2 ** 53, -(2 ** 53), Number.NaN]) {
    for (const pair of [{ scalar: number }, { g1: { x: 1, y: [number] } }]) {
      await assert.rejects(client.pairings({ curve: CURVE, pairs: [pair] }), /not a safe integer/);
    }
    const proofs = [{ proof: {}, public: [number] }];
    await assert.rejects(client.verifyGroth16({ proofs }), /public has a number/);
  }
  assert.equal(sent.length, 0);
  await client.pairings({ curve: CURVE, pairs: [{ g1: "00", scalar: 2 ** 53 - 1 }] });
  assert.equal(sent[0].pairs[0].scalar, 9007199254740991);
});

test("bytes of another realm are bytes", async () => {
  const { client, sent } = scripted(echo);
  const forms = ["b.subarray(1)", "b.slice(1).buffer", "new DataView(b.buffer, 1)"];
  const pairs = forms.map((form) => runInNewContext(`b = Uint8Array.of(0, 1, 2); ({g1: ${form}})`));
  await client.pairings({ curve: CURVE, pairs });
  assert.deepEqual(sent[0].pairs, Array(3).fill({ g1: "0x0102" }));
  const words = [{ g1: Uint32Array.of(1) }];
  await assert.rejects(client.pairings({ curve: CURVE, pairs: words }), /Uint32Array/);
});

test("a forgery or a bad item is thrown, with all the verdicts", async () => {
  const error = { code: "bad_encoding", message: "no" };
  const { client } = scripted(() =>
    Response.json({ results: [{ ok: true }, { ok: false }, { error }] }),
  );
  const verdicts = [{ ok: true }, { ok: false }, { ok: false, error }];
  for (const [method, field] of [
    ["checks", "checks"],
    ["verifyBls", "signatures"],
    ["verifyKzg", "openings"],
    ["verifySm9", "signatures"],
  ]) {
    const request = { [field]: [{}, {}, {}] };
    const thrown = await client[method](request).catch((caught) => caught);
    assert.ok(thrown instanceof ItemsError);
    assert.equal(thrown.message, "item 1: it is not valid (and 1 more)");
    assert.deepEqual(thrown.result, verdicts);
    assert.deepEqual(await client[method](request, { reject: false }), verdicts);
  }
});

test("a search that could not test an entry is thrown, with what it found", async () => {
  const errors = [{ index: 1, code: "bad_encoding", message: "no" }];
  const { client } = scripted(() => Response.json({ matches: [0], errors, devices: [] }));
  const thrown = await client.search({ entries: [{}, {}] }).catch((caught) => caught);
  assert.deepEqual([thrown.code, thrown.result.matches], ["bad_encoding", [0]]);
});

test("a verifier's items are cut by the pairs that the service counts", async () => {
  const valid = (request) =>
    Response.json({ results: Object.values(request)[0].map(() => ({ ok: true })) });
  const { client, sent } = scripted(valid);
  await client.verifyBls({ signatures: Array(4).fill({ public_keys: Array(4).fill("00") }) });
  await client.verifyGroth16({ proofs: Array(4).fill({ public: Array(8).fill(1) }) });
  await client.verifyKzg({ openings: Array(6).fill({}) });
  assert.deepEqual(
    sent.map((request) => Object.values(request)[0].length),
    [2, 2, 2, 2, 5, 1],
  );
});

test("cleartext stays on this machine, unless TLS ends elsewhere", () => {
  for (const host of ["LocalHost", "127.1", "127.8.9.1", "[::1]", "[::ffff:127.0.0.1]"]) {
    assert.ok(new Client(`http://${host}:8080`));
  }
  for (const host of ["service.invalid", "192.0.2.1", "127.0.0.1.invalid", "localhost@a.invalid"]) {
    assert.throws(() => new Client(`HTTP://${host}`), /cleartext/);
    assert.ok(new Client(`http://${host}`, { allowCleartext: true }));
    assert.ok(new Client(`https://${host}`));
  }
});
