// Cutting, retrying and encoding, against a scripted `fetch`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, fromHex, toHex } from "pairingd";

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
  assert.deepEqual(outcome, { added: 1, errors: [], position: 7 });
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
