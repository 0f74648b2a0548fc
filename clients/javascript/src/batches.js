// Cuts a call's items into requests that the service will take, and runs a few at a time.

import { writeRequest } from "./bytes.js";
import { PairingdError } from "./errors.js";

/**
 * One request's share of a call: its reply, or the refusal of an item that is too large by itself.
 * @typedef {{start: number, count: number, reply?: any, error?: import("./types.js").ItemError}} Part
 */

export class Batcher {
  #transport;
  #batchSize;
  /** @type {import("./types.js").Limits | undefined} */
  #limits;

  /**
   * @param {import("./transport.js").Transport} transport
   * @param {number} batchSize
   */
  constructor(transport, batchSize) {
    this.#transport = transport;
    this.#batchSize = batchSize;
  }

  /**
   * Asks once. Should the limits fall later, the refused requests are halved.
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<import("./types.js").Limits>}
   */
  async limits(signal) {
    const limits = this.#limits ?? (await this.#transport.send("GET", "limits", undefined, signal));
    this.#limits = limits;
    return limits;
  }

  /**
   * Posts `request` in as many parts as its items need, and gives them in order.
   * @param {import("./tables.js").Route} route
   * @param {Record<string, any>} request
   * @param {number} concurrency
   * @param {AbortSignal | undefined} signal
   */
  async post(route, request, concurrency, signal) {
    const { path, items: field } = route;
    const items = request[field];
    if (!Array.isArray(items)) throw new TypeError(`the request needs an array in "${field}"`);
    const limits = await this.limits(signal).catch((error) => {
      // A key that can only add documents may not ask. A part that is too large is still halved.
      if (error?.code !== "forbidden") throw error;
      return { max_pairs: Infinity, max_body_bytes: Infinity };
    });

    /** @type {(range: [number, number], signal: AbortSignal) => Promise<Part[]>} */
    const send = async ([start, end], signal) => {
      const count = end - start;
      const body = writeRequest({ ...request, [field]: items.slice(start, end) }, { field, start });
      try {
        if (body.length > limits.max_body_bytes) {
          const message = `it needs ${body.length} bytes, and the service takes ${limits.max_body_bytes}`;
          throw new PairingdError("too_large", message);
        }
        return [{ start, count, reply: await this.#transport.send("POST", path, body, signal) }];
      } catch (error) {
        if (!(error instanceof PairingdError && error.code === "too_large" && count)) throw error;
        const { code, message } = error;
        if (count === 1) return [{ start, count, error: { code, message } }];
      }
      const half = start + Math.floor(count / 2);
      return [...(await send([start, half], signal)), ...(await send([half, end], signal))];
    };

    const ranges = cut(route, items, Math.min(this.#batchSize, limits.max_pairs));
    return (await mapConcurrently(ranges, concurrency, signal, send)).flat();
  }
}

/**
 * Like `map`, with at most `concurrency` calls under way. The first failure ends the others.
 * @template T, R
 * @param {T[]} inputs
 * @param {number} concurrency
 * @param {AbortSignal | undefined} signal
 * @param {(input: T, signal: AbortSignal) => Promise<R>} call
 * @returns {Promise<R[]>}
 */
export async function mapConcurrently(inputs, concurrency, signal, call) {
  const failure = new AbortController();
  const either = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const queue = inputs.entries();
  const outputs = new Array(inputs.length);
  const work = async () => {
    for (const [index, input] of queue) outputs[index] = await call(input, either);
  };
  try {
    await Promise.all(Array.from({ length: concurrency }, work));
  } finally {
    failure.abort();
  }
  return outputs;
}

/**
 * Ranges of at most `most` pairs each, counted as the service does. No items make one empty range,
 * so that the service still judges the options.
 * @param {import("./tables.js").Route} route
 * @param {any[]} items
 * @param {number} most
 */
function cut(route, items, most) {
  /** @type {[number, number][]} */
  const ranges = [];
  let [start, pairs] = [0, 0];
  for (const [index, item] of items.entries()) {
    const size = weight(route, item);
    if (index > start && pairs + size > most) {
      ranges.push([start, index]);
      [start, pairs] = [index, 0];
    }
    pairs += size;
  }
  ranges.push([start, items.length]);
  return ranges;
}

/**
 * The pairs that the service counts an item as.
 * @param {import("./tables.js").Route} route
 * @param {any} item
 */
function weight({ fixed, lists, per }, item) {
  const lengths = lists.map((name) => (Array.isArray(item?.[name]) ? item[name].length : 0));
  return fixed + (lists.length && Math.floor(Math.max(1, ...lengths) / per));
}

/**
 * The errors of all parts, each with its item's index in the whole call.
 * @param {Part[]} parts
 * @returns {import("./types.js").IndexedError[]}
 */
export function gatherErrors(parts) {
  return parts.flatMap(({ start, reply, error }) => {
    /** @type {import("./types.js").IndexedError[]} */
    const errors = error ? [{ ...error, index: 0 }] : reply.errors;
    return errors.map((each) => ({ ...each, index: start + each.index }));
  });
}

/**
 * The devices that any of these replies names.
 * @param {({devices: string[]} | undefined)[]} replies
 */
export function gatherDevices(replies) {
  return [...new Set(replies.flatMap((reply) => reply?.devices ?? []))].sort();
}
