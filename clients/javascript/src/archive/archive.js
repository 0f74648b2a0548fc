// An archive's methods. types.d.ts describes each.

import { connectionOf } from "../client.js";
import { PairingdError, rejectBadItems } from "../errors.js";
import { named } from "../names.js";
import { ROUTES } from "../tables.js";
import { native, translated } from "../wasm.js";
import { secretOf } from "./key.js";
import { jsonLines, textLines } from "./lines.js";
import { play } from "./operation.js";

/**
 * @typedef {import("./types.js").Archive} Api
 * @typedef {import("./operation.js").Surroundings & {newKey?: object}} Surroundings
 */

/** @param {import("./types.js").ArchiveInfo} described */
function infoOf({ name, documents, segments, bytes, set_aside }) {
  return { name, documents, segments, bytes, set_aside };
}

/** @implements {Api} */
export class Archive {
  #connection;
  #name;
  #key;
  #native;
  #segmentDocuments;

  /**
   * @param {object} client
   * @param {string} name
   * @param {import("./types.js").ArchiveKey} key
   * @param {import("./types.js").ArchiveSettings} settings
   */
  constructor(client, name, key, { segmentDocuments } = {}) {
    named(ROUTES.archive_get, name);
    this.#connection = connectionOf(client);
    this.#name = name;
    this.#key = key;
    this.#native = new native.ArchiveClient(secretOf(key).key);
    this.#segmentDocuments = segmentDocuments;
  }

  get name() {
    return this.#name;
  }

  get key() {
    return this.#key;
  }

  /** @type {(typeof import("./types.js").Archive)["create"]} */
  static async create(client, name, key, options = {}) {
    const archive = new Archive(client, name, key, options);
    await archive.#run({ task: "create" }, { signal: options.signal });
    return archive;
  }

  /** @type {(typeof import("./types.js").Archive)["list"]} */
  static async list(client, { signal } = {}) {
    const { method, path } = ROUTES.archive_list;
    const { archives } = await connectionOf(client).transport.send(method, path, undefined, signal);
    return archives.map(infoOf);
  }

  /** @type {Api["info"]} */
  async info({ signal } = {}) {
    const { method, path } = named(ROUTES.archive_get, this.#name);
    return infoOf(await this.#connection.transport.send(method, path, undefined, signal));
  }

  /** @type {Api["add"]} */
  async add(documents, { replace = false, signal, reject } = {}) {
    const lines = jsonLines(documents, "documents");
    const result = await this.#run({ task: "add", replace }, { lines, signal });
    return rejectBadItems(result, result.errors, { reject });
  }

  /** @type {Api["search"]} */
  async search(query, { limit, backend, signal } = {}) {
    const { hits, ...about } = await this.#run(
      { task: "search", query, limit, backend },
      { signal },
    );
    const hit = (/** @type {unknown[]} */ [id, date, note, position]) => ({
      id,
      date,
      note,
      position,
    });
    return Object.defineProperties(
      hits.map(hit),
      Object.fromEntries(Object.entries(about).map(([name, value]) => [name, { value }])),
    );
  }

  /** @type {Api["remove"]} */
  async remove(ids, { signal } = {}) {
    return (await this.#run({ task: "remove" }, { lines: jsonLines(ids, "ids"), signal })).removed;
  }

  /** @type {Api["merge"]} */
  async merge({ repair = false, signal } = {}) {
    return this.#run({ task: "merge", repair }, { signal });
  }

  /** @type {Api["rotate"]} */
  async rotate(newKey, { signal } = {}) {
    const { key, isSaved } = secretOf(newKey);
    if (!isSaved) {
      const rule = "export the new key and save it first, or a crash could lose the archive";
      throw new PairingdError("bad_request", rule);
    }
    const result = await this.#run({ task: "rotate" }, { newKey, signal });
    this.#key = newKey;
    this.#native = new native.ArchiveClient(key);
    return result;
  }

  /** @type {Api["eraseSetAside"]} */
  async eraseSetAside({ signal } = {}) {
    return (await this.#run({ task: "erase_set_aside" }, { signal })).removed;
  }

  /** @type {Api["export"]} */
  export({ signal } = {}) {
    const steps = this.#steps({ task: "export" }, { signal });
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await steps.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      async cancel() {
        await steps.return(undefined);
      },
    });
  }

  /** @type {Api["importFrom"]} */
  async importFrom(source, { signal } = {}) {
    return (await this.#run({ task: "import" }, { lines: textLines(source), signal })).documents;
  }

  /** @type {Api["delete"]} */
  async delete({ signal } = {}) {
    await this.#run({ task: "delete" }, { signal });
  }

  /**
   * An operation that writes nothing.
   * @param {{task: string} & Record<string, unknown>} order
   * @param {Surroundings} surroundings
   */
  async #run(order, surroundings) {
    return (await this.#steps(order, surroundings).next()).value;
  }

  /**
   * @param {{task: string}} order
   * @param {Surroundings} surroundings
   * @returns {AsyncGenerator<Uint8Array<ArrayBuffer>, any>}
   */
  async *#steps(order, { newKey, ...surroundings }) {
    const text = JSON.stringify({
      ...order,
      concurrency: this.#connection.concurrency,
      segment_documents: this.#segmentDocuments,
    });
    const operation = translated(() =>
      this.#native.start(text, newKey && secretOf(newKey).key.copy()),
    );
    return yield* play(operation, this.#connection, this.#name, surroundings);
  }
}
