// The routes of stored indexes.

import { gatherDevices, gatherErrors, mapConcurrently } from "./batches.js";
import { writeRequest } from "./bytes.js";
import { PairingdError } from "./errors.js";

/** @typedef {import("./types.js").Indexes} Api */

// A shorter range of positions is not worth a request of its own.
const SHORTEST_RANGE = 256;

/** @implements {Api} */
export class Indexes {
  #transport;
  #batcher;
  #concurrency;

  /**
   * @param {import("./transport.js").Transport} transport
   * @param {import("./batches.js").Batcher} batcher
   * @param {number} concurrency
   */
  constructor(transport, batcher, concurrency) {
    this.#transport = transport;
    this.#batcher = batcher;
    this.#concurrency = concurrency;
  }

  /** @type {Api["create"]} */
  async create(name, settings, { signal } = {}) {
    return this.#transport.send("PUT", path(name), writeRequest(settings), signal);
  }

  /** @type {Api["get"]} */
  async get(name, { signal } = {}) {
    return this.#transport.send("GET", path(name), undefined, signal);
  }

  /** @type {Api["list"]} */
  async list({ signal } = {}) {
    return (await this.#transport.send("GET", "indexes", undefined, signal)).indexes;
  }

  /** @type {Api["delete"]} */
  async delete(name, { signal } = {}) {
    await this.#transport.send("DELETE", path(name), undefined, signal);
  }

  /** @type {Api["add"]} */
  async add(name, request, { signal } = {}) {
    // One request at a time, so that of two documents with one id the later stays.
    const parts = await this.#batcher.post(`${path(name)}/add`, request, "documents", 1, signal);
    return {
      added: sum(parts.map(({ reply }) => reply?.added ?? 0)),
      errors: gatherErrors(parts),
      position: parts.findLast(({ reply }) => reply)?.reply.position ?? 0,
    };
  }

  /** @type {Api["remove"]} */
  async remove(name, ids, { signal } = {}) {
    const parts = await this.#batcher.post(`${path(name)}/remove`, { ids }, "ids", 1, signal);
    return sum(parts.map(({ reply }) => reply?.removed ?? 0));
  }

  /** @type {Api["search"]} */
  async search(name, request, { signal } = {}) {
    const { position } = await this.get(name, { signal });
    const ranges = spread(
      request.after ?? 0,
      Math.min(request.until ?? position, position),
      this.#concurrency,
    );
    const follow = async (
      /** @type {[number, number]} */ [after, until],
      /** @type {AbortSignal} */ signal,
    ) => {
      const pages = [];
      do {
        const body = writeRequest({ ...request, after: pages.at(-1)?.position ?? after, until });
        pages.push(await this.#transport.send("POST", `${path(name)}/search`, body, signal));
      } while (pages.at(-1).more);
      return pages;
    };
    const pages = (await mapConcurrently(ranges, this.#concurrency, signal, follow)).flat();
    return {
      matches: pages.flatMap((page) => page.matches),
      position: pages.at(-1).position,
      pairings: sum(pages.map((page) => page.pairings)),
      devices: gatherDevices(pages),
    };
  }

  /** @type {Api["documents"]} */
  async *documents(name, { after = 0, signal } = {}) {
    let page = { documents: [], position: after, more: true };
    while (page.more) {
      const query = `${path(name)}/documents?after=${page.position}`;
      page = await this.#transport.send("GET", query, undefined, signal);
      yield* page.documents;
    }
  }
}

/** @param {string} name */
function path(name) {
  // Checked here, since `fetch` would resolve a name such as ".." to another route.
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) {
    throw new PairingdError("bad_request", "an index's name is 1 to 64 of A-Z, a-z, 0-9, _ and -");
  }
  return `indexes/${name}`;
}

/**
 * Cuts the positions into ranges, which a balancer may send to different replicas.
 * @param {number} after
 * @param {number} until
 * @param {number} most
 * @returns {[number, number][]}
 */
function spread(after, until, most) {
  const count = Math.max(1, Math.min(most, Math.floor((until - after) / SHORTEST_RANGE)));
  const edge = (/** @type {number} */ at) => after + Math.floor(((until - after) * at) / count);
  return Array.from({ length: count }, (_, at) => [edge(at), edge(at + 1)]);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
