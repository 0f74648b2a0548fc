// Asks an authority's servers all at once. Any of them may be down, slow or dishonest.

import { PairingdError } from "../errors.js";
import { Transport } from "../transport.js";

const PATIENCE_MS = 30_000;
// Once enough have answered, the rest get this long, so that a liar among them is still named.
const GRACE_MS = 2_000;

/** @typedef {{path: string, body?: object, token?: string}} Request */
/** @typedef {Map<number, string>} Faults */

export class Servers {
  #settings;

  /**
   * @param {import("./authority.js").Authority} authority
   * @param {import("./types.js").LoginSettings} settings
   */
  constructor({ urls, threshold }, settings) {
    if (urls.size < threshold) {
      throw new PairingdError("login_failed", "this authority's keys are issued by hand");
    }
    this.urls = urls;
    this.#settings = settings;
  }

  /**
   * Each server's reply or fault, by its number.
   * @param {[number, Request][]} requests
   * @param {(replies: Map<number, any>) => unknown} enough
   */
  async ask(requests, enough = () => false) {
    /** @type {Map<number, any>} */
    const replies = new Map();
    /** @type {Faults} */
    const faults = new Map();
    const impatience = new AbortController();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let grace;
    const send = async (/** @type {[number, Request]} */ [number, { path, body, token }]) => {
      const { allowCleartext, fetch } = this.#settings;
      const settings = { allowCleartext, fetch, apiKey: token, retries: 0, timeoutMs: PATIENCE_MS };
      const transport = new Transport(String(this.urls.get(number)), settings);
      const bytes = body && new TextEncoder().encode(JSON.stringify(body));
      try {
        const reply = await transport.send(body ? "POST" : "GET", path, bytes, impatience.signal);
        replies.set(number, reply ?? {});
      } catch (error) {
        const silences = ["unreachable", "deadline_exceeded"];
        const answered = error instanceof PairingdError && !silences.includes(error.code);
        faults.set(number, answered ? `refused: ${error.message}` : "cannot be reached");
      }
      if (!grace && replies.size + faults.size < requests.length && enough(replies)) {
        grace = setTimeout(() => impatience.abort(), GRACE_MS);
      }
    };
    try {
      await Promise.all(requests.map(send));
    } finally {
      clearTimeout(grace);
    }
    return { replies, faults };
  }

  /** @param {Faults} faults */
  warn(faults) {
    const { onFault = console.warn } = this.#settings;
    for (const line of this.#describe(faults)) onFault(line);
  }

  /**
   * @param {string} summary
   * @param {Faults} faults
   */
  failure(summary, faults) {
    return new PairingdError("login_failed", [summary, ...this.#describe(faults)].join("\n  "));
  }

  /** @param {Faults} faults */
  #describe(faults) {
    return [...faults].map(
      ([number, what]) => `server ${number} (${this.urls.get(number)}) ${what}`,
    );
  }
}
