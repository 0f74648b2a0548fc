// The requests, input and clock that the Rust's operations ask for.

import { mapConcurrently } from "../batches.js";
import { named } from "../names.js";
import { ROUTES } from "../tables.js";
import { translated } from "../wasm.js";
import { nextBatch } from "./lines.js";

/**
 * @typedef {import("../client.js").Connection} Connection
 * @typedef {{lines?: AsyncGenerator<string>, signal?: AbortSignal}} Surroundings
 */

/**
 * @param {Connection} connection
 * @param {string} name
 * @param {[string, string]} request Its route, and its fields in JSON.
 * @param {AbortSignal} signal
 */
async function send({ transport }, name, [route, body], signal) {
  const { method, path } = named(ROUTES[/** @type {keyof ROUTES} */ (route)], name);
  const reply =
    method === "GET"
      ? transport.send(
          method,
          `${path}?${new URLSearchParams(JSON.parse(body))}`,
          undefined,
          signal,
        )
      : transport.send(method, path, new TextEncoder().encode(body), signal);
  return JSON.stringify(await reply);
}

/**
 * Takes an operation's steps. It yields what the operation writes, and returns its result.
 * @param {import("../wasm.js").native.ArchiveOperation} operation
 * @param {Connection} connection
 * @param {string} name
 * @param {Surroundings} surroundings
 * @returns {AsyncGenerator<Uint8Array<ArrayBuffer>, any>}
 */
export async function* play(operation, connection, name, { lines, signal }) {
  /** @type {string[]} */
  let answer = [];
  try {
    for (;;) {
      signal?.throwIfAborted();
      const step = translated(() => operation.resume(answer, Date.now() / 1000));
      if (typeof step === "string") return JSON.parse(step);
      answer = [];
      if (Array.isArray(step)) {
        answer = await mapConcurrently(step, step.length, signal, (request, signal) =>
          send(connection, name, request, signal),
        );
      } else if (step) {
        yield step;
      } else if (lines) {
        answer = await nextBatch(lines);
      }
    }
  } finally {
    operation.free();
    await lines?.return(undefined);
  }
}
