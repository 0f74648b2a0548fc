// One request over HTTP, sent again for as long as it may yet succeed.

import { readReply } from "./bytes.js";
import { directFetch } from "./direct.js";
import { PairingdError } from "./errors.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5_000;
// Asked to stay away for longer, the client leaves the decision to its caller.
const LONGEST_RETRY_AFTER_SECONDS = 300;
// As `URL` spells them. A connection to 0.0.0.0 or :: goes to loopback.
export const LOOPBACK = /^(localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

/**
 * What a status means when it comes without the service's error, as it does from a proxy.
 * @type {Record<number, string>}
 */
const BARE_STATUSES = {
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  408: "slow_peer",
  413: "too_large",
  429: "overloaded",
  502: "unreachable",
  503: "unreachable",
  504: "unreachable",
};

export class Transport {
  #url;
  /** @type {Record<string, string>} */
  #headers = { "content-type": "application/json" };
  #retries;
  #timeoutMs;
  #fetch;

  /**
   * @param {string | URL} url
   * @param {import("./types.js").Settings} settings
   */
  constructor(url, settings) {
    const { apiKey, retries = 8, timeoutMs = 300_000 } = settings;
    this.#url = String(url).trim().replace(/\/+$/, "");
    if (!/^https?:\/\//i.test(this.#url)) {
      throw new TypeError("the URL must start with http:// or https://");
    }
    const { protocol, hostname } = new URL(this.#url);
    if (protocol === "http:" && !LOOPBACK.test(hostname) && settings.allowCleartext !== true) {
      throw new TypeError(
        `keys would travel to ${hostname} in cleartext; use https://, or set allowCleartext if TLS ends elsewhere, as in a service mesh`,
      );
    }
    const key = apiKey?.trim();
    // `fetch` would refuse it too, but with the key in its message.
    if (key && /[^!-~]/.test(key)) throw new TypeError("apiKey has a character that no key has");
    if (key) this.#headers.authorization = `Bearer ${key}`;
    this.#retries = retries;
    this.#timeoutMs = timeoutMs;
    const mayProxy = protocol === "https:" && !LOOPBACK.test(hostname);
    const direct = mayProxy ? undefined : directFetch(protocol);
    this.#fetch = (settings.fetch ?? direct ?? globalThis.fetch).bind(globalThis);
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer> | undefined} body
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<any>}
   */
  async send(method, path, body, signal) {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#sendOnce(method, path, body, signal);
      } catch (error) {
        if (!(error instanceof PairingdError && error.retryable)) throw error;
        const asked = error.retryAfter ?? 0;
        if (attempt >= this.#retries || asked > LONGEST_RETRY_AFTER_SECONDS) throw error;
        // Jitter keeps clients out of step.
        const backoff = Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_WAIT_MS);
        await sleep(1000 * asked + (backoff * (1 + Math.random())) / 2, signal);
      }
    }
  }

  /** @type {Transport["send"]} */
  async #sendOnce(method, path, body, signal) {
    const deadline = AbortSignal.timeout(this.#timeoutMs);
    let response, text;
    try {
      response = await this.#fetch(`${this.#url}/v1/${path}`, {
        method,
        body,
        headers: this.#headers,
        redirect: "error", // Following one would send the points somewhere else.
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      text = await response.text();
    } catch {
      signal?.throwIfAborted();
      if (deadline.aborted) {
        throw new PairingdError("deadline_exceeded", `no answer came in ${this.#timeoutMs} ms`);
      }
      // A browser does not say that it was the same-origin policy that stopped a request.
      const page = globalThis.location?.origin;
      const hint = page ? `; was it started with --cors-origin ${page}?` : "";
      throw new PairingdError("unreachable", `cannot reach ${new URL(this.#url).host}${hint}`);
    }
    return understand(response, text);
  }
}

/**
 * @param {Response} response
 * @param {string} text
 */
function understand({ ok, status, headers }, text) {
  const details = {
    retryAfter: seconds(headers.get("retry-after")),
    requestId: headers.get("x-request-id") ?? undefined,
  };
  let reply;
  try {
    reply = readReply(text);
  } catch {
    reply = null;
  }
  if (ok && reply) return reply;
  if (reply?.error?.code) throw new PairingdError(reply.error.code, reply.error.message, details);
  const message = `the answer has HTTP status ${status}, and is not pairingd's; is the URL right?`;
  throw new PairingdError(BARE_STATUSES[status] ?? "bad_reply", message, details);
}

/**
 * Retry-After is a number of seconds or a date (RFC 9110, section 10.2.3).
 * @param {string | null} header
 */
function seconds(header) {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<void>}
 */
function sleep(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
