// The routes of stored indexes.

import { gatherDevices, gatherErrors, mapConcurrently } from "./batches.js";
import { writeRequest } from "./bytes.js";
import { rejectBadItems } from "./errors.js";
import { named } from "./names.js";
import { ROUTES } from "./tables.js";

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
    return this.#transport.send(
      "PUT",
      named(ROUTES.index_create, name).path,
      writeRequest(settings),
      signal,
    );
  }

  /** @type {Api["get"]} */
  async get(name, { signal } = {}) {
    return this.#transport.send("GET", named(ROUTES.index_get, name).path, undefined, signal);
  }

  /** @type {Api["list"]} */
  async list({ signal } = {}) {
    return (await this.#transport.send("GET", ROUTES.index_list.path, undefined, signal)).indexes;
  }

  /** @type {Api["delete"]} */
  async delete(name, { signal } = {}) {
    await this.#transport.send("DELETE", named(ROUTES.index_delete, name).path, undefined, signal);
  }

  /** @type {Api["add"]} */
  async add(name, request, options = {}) {
    // One request at a time, so that of two documents with one id the later stays.
    const { signal } = options;
    const parts = await this.#batcher.post(named(ROUTES.index_add, name), request, 1, signal);
    const result = {
      added: sum(parts.map(({ reply }) => reply?.added ?? 0)),
      unchanged: sum(parts.map(({ reply }) => reply?.unchanged ?? 0)),
      errors: gatherErrors(parts),
      position: parts.findLast(({ reply }) => reply)?.reply.position ?? 0,
    };
    return rejectBadItems(result, result.errors, options);
  }

  /** @type {Api["remove"]} */
  async remove(name, ids, { position, signal } = {}) {
    const request = { ids, position };
    const parts = await this.#batcher.post(named(ROUTES.index_remove, name), request, 1, signal);
    const errors = gatherErrors(parts.filter(({ error }) => error));
    return rejectBadItems(sum(parts.map(({ reply }) => reply?.removed ?? 0)), errors, {});
  }

  /** @type {Api["search"]} */
  async search(name, request, { signal } = {}) {
    const { position } = await this.get(name, { signal });
    const last = Math.min(request.until ?? position, position);
    const pages = [];
    if (spread(request.after ?? 0, last, this.#concurrency).length > 1) {
      // This searches nothing. It gives the cursor's position, and a cursor by which every range
      // makes sure that it is in the same index.
      const [start] = await this.#follow(name, { ...request, until: 0 }, signal);
      const ranges = spread(start.position, last, this.#concurrency);
      const found = await mapConcurrently(
        ranges.length > 1 ? ranges : [],
        this.#concurrency,
        signal,
        ([after, until], signal) =>
          this.#follow(name, { ...request, cursor: start.cursor, after, until }, signal),
      );
      pages.push(start, ...found.flat());
    }
    // A document that was replaced before its range came to it is now beyond them all.
    const cursor = pages.at(-1)?.cursor ?? request.cursor;
    pages.push(...(await this.#follow(name, { ...request, cursor }, signal)));
    const matches = new Map();
    for (const match of pages.flatMap((page) => page.matches)) {
      matches.delete(match.id);
      matches.set(match.id, match);
    }
    return {
      matches: [...matches.values()],
      position: pages.at(-1).position,
      cursor: pages.at(-1).cursor,
      pairings: sum(pages.map((page) => page.pairings)),
      devices: gatherDevices(pages),
    };
  }

  /** @type {Api["documents"]} */
  async *documents(name, { cursor = "", after = 0, signal } = {}) {
    let page = { documents: [], cursor, more: true };
    while (page.more) {
      const query = new URLSearchParams({ after: `${after}`, cursor: page.cursor });
      page = await this.#transport.send(
        "GET",
        `${named(ROUTES.index_documents, name).path}?${query}`,
        undefined,
        signal,
      );
      yield* page.documents;
    }
  }

  /**
   * The replies to one search, which goes on for as long as there is more.
   * @param {string} name
   * @param {Record<string, any>} request
   * @param {AbortSignal | undefined} signal
   */
  async #follow(name, request, signal) {
    const pages = [];
    do {
      const body = writeRequest({ ...request, cursor: pages.at(-1)?.cursor ?? request.cursor });
      pages.push(
        await this.#transport.send("POST", named(ROUTES.index_search, name).path, body, signal),
      );
    } while (pages.at(-1).more);
    return pages;
  }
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
