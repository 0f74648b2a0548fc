// The computing and verifying routes. types.d.ts describes each method.

import { Batcher, gatherDevices, gatherErrors } from "./batches.js";
import { PairingdError, rejectBadItems } from "./errors.js";
import { Indexes } from "./indexes.js";
import { ROUTES } from "./tables.js";
import { Transport } from "./transport.js";

/** @typedef {import("./types.js").Client} Api */

const INVALID = { code: "invalid", message: "it is not valid" };

/**
 * @typedef {{transport: Transport, concurrency: number}} Connection
 * @type {WeakMap<object, Connection>}
 */
const connections = new WeakMap();

/**
 * What archives need of a client. They are a module of their own, since they load WebAssembly.
 * @param {object} client
 */
export function connectionOf(client) {
  const connection = connections.get(client);
  if (!connection) throw new TypeError("the first argument must be a Client");
  return connection;
}

/** @implements {Api} */
export class Client {
  #batcher;
  #concurrency;

  /**
   * @param {string | URL} url
   * @param {import("./types.js").Settings} settings
   */
  constructor(url = "http://127.0.0.1:8080", settings = {}) {
    const { batchSize = 1024, concurrency = 4 } = settings;
    for (const [name, value] of Object.entries({ batchSize, concurrency })) {
      if (!Number.isInteger(value) || value < 1) throw new RangeError(`${name} must be 1 or more`);
    }
    const transport = new Transport(url, settings);
    this.#batcher = new Batcher(transport, batchSize);
    this.#concurrency = concurrency;
    connections.set(this, { transport, concurrency });
    /** @type {Api["indexes"]} */
    this.indexes = new Indexes(transport, this.#batcher, concurrency);
  }

  /** @type {Api["pairings"]} */
  pairings(request, options) {
    return this.#results(ROUTES.pairings, request, options);
  }

  /** @type {Api["products"]} */
  products(request, options) {
    return this.#results(ROUTES.products, request, options);
  }

  /** @type {Api["checks"]} */
  checks(request, options) {
    return this.#verdicts(ROUTES.checks, request, options);
  }

  /** @type {Api["points"]} */
  points(request, options) {
    return this.#results(ROUTES.points, request, options);
  }

  /** @type {Api["verifyBls"]} */
  verifyBls(request, options) {
    return this.#verdicts(ROUTES.verify_bls, request, options);
  }

  /** @type {Api["verifyGroth16"]} */
  verifyGroth16(request, options) {
    return this.#verdicts(ROUTES.verify_groth16, request, options);
  }

  /** @type {Api["verifyKzg"]} */
  verifyKzg(request, options) {
    return this.#verdicts(ROUTES.verify_kzg, request, options);
  }

  /** @type {Api["verifySm9"]} */
  verifySm9(request, options) {
    return this.#verdicts(ROUTES.verify_sm9, request, options);
  }

  /** @type {Api["search"]} */
  async search(request, options = {}) {
    const { signal } = options;
    const parts = await this.#batcher.post(ROUTES.search, request, this.#concurrency, signal);
    const found = {
      matches: parts.flatMap(({ start, reply }) =>
        (reply?.matches ?? []).map((/** @type {number} */ index) => start + index),
      ),
      errors: gatherErrors(parts),
      devices: gatherDevices(parts.map(({ reply }) => reply)),
    };
    return rejectBadItems(found, found.errors, options);
  }

  /** @type {Api["limits"]} */
  limits({ signal } = {}) {
    return this.#batcher.limits(signal);
  }

  /**
   * @param {import("./tables.js").Route} route
   * @param {object} request
   * @param {import("./types.js").RejectOptions} [options]
   */
  async #verdicts(route, request, options) {
    const results = await this.#results(route, request, options);
    const verdicts = results.map((result) => ({ ...result, ok: result.ok === true }));
    const errors = verdicts.flatMap(({ ok, error = INVALID }, index) =>
      ok ? [] : [{ ...error, index }],
    );
    return rejectBadItems(verdicts, errors, options);
  }

  /**
   * @param {import("./tables.js").Route} route
   * @param {object} request
   * @param {import("./types.js").CallOptions} options
   */
  async #results(route, request, { signal } = {}) {
    const parts = await this.#batcher.post(route, request, this.#concurrency, signal);
    return parts.flatMap(({ count, reply, error }) => {
      if (error) return [{ error }];
      if (reply.results?.length === count) return reply.results;
      throw new PairingdError("bad_reply", `the reply has no result for each of ${count} items`);
    });
  }
}
