// An authority, as its public file describes it.

import { PairingdError } from "../errors.js";
import { native, translated } from "../wasm.js";
import { bytesOf, PrivateKey, Share, textOf } from "./keys.js";

const MOST_EPOCHS = 65_536;

/**
 * For `Login`, and out of users' sight.
 * @type {(authority: Authority) => native.IbeAuthority}
 */
export let nativeOf;

export class Authority {
  #native;

  static {
    nativeOf = (authority) => authority.#native;
  }

  /** @param {string} json */
  constructor(json) {
    this.#native = translated(() => new native.IbeAuthority(textOf(json)));
    const { threshold, servers } = this.toJSON();
    this.fingerprint = this.#native.fingerprint();
    /** @type {number} */
    this.threshold = threshold;
    /** @type {Map<number, string>} */
    this.urls = new Map();
    for (const [index, { url }] of servers.entries()) if (url) this.urls.set(index + 1, url);
  }

  /** @param {import("./types.js").CreateOptions} options */
  static create({ urls = [], shares = urls.length || 1, threshold, epochDays = 7 } = {}) {
    whole("shares", shares, 1, 255);
    const needed = whole("threshold", threshold ?? Math.floor(shares / 2) + 1, 1, shares);
    if (urls.length && urls.length !== shares) throw new RangeError("give a URL for each share");
    const places = urls.length ? urls.map(textOf) : Array(shares).fill("");
    const days = whole("epochDays", epochDays, 1, 65_535);
    const [json, ...texts] = translated(() => native.IbeAuthority.deal(places, needed, days));
    return { authority: new Authority(json), shares: texts.map((text) => new Share(text)) };
  }

  toJSON() {
    return JSON.parse(this.#native.toJson());
  }

  epoch(when = new Date()) {
    if (typeof when.getTime !== "function") throw new TypeError("a day is a Date");
    if (Number.isNaN(when.getTime())) throw new RangeError("the date is not valid");
    return this.#native.epochAt(when.getTime() / 1000);
  }

  /** @param {import("./types.js").Period} period */
  epochs({ since, until } = {}) {
    const first = this.epoch(since);
    const length = this.epoch(until) - first + 1;
    if (length < 1 || length > MOST_EPOCHS) {
      throw new PairingdError("bad_key", `since to until must be 1 to ${MOST_EPOCHS} epochs`);
    }
    return Array.from({ length }, (_, index) => first + index);
  }

  /** @param {string} name */
  recipient(name) {
    return translated(() => this.#native.recipient(textOf(name)));
  }

  /**
   * @param {import("./types.js").Data} message
   * @param {{to: import("./types.js").Names} & import("./types.js").EncryptOptions} options
   */
  encrypt(message, { to, ...options }) {
    return this.encryptAll([{ message, to }], options)[0];
  }

  /**
   * @param {Iterable<import("./types.js").Addressed>} messages
   * @param {import("./types.js").EncryptOptions} options
   */
  encryptAll(messages, { armor = false, epoch = this.epoch() } = {}) {
    const all = [...messages];
    if (all.some(({ to }) => to === undefined)) {
      throw new TypeError("say whom a message is for, as in encrypt(message, { to })");
    }
    const bytes = all.map(({ message }) => bytesOf(message));
    const names = all.map(({ to }) => (typeof to === "string" ? [to] : Array.from(to, textOf)));
    const counts = Uint32Array.from(names, (list) => list.length);
    wholeEpoch(epoch);
    return translated(() => this.#native.encryptAll(bytes, names.flat(), counts, epoch, armor));
  }

  /**
   * @param {string} name
   * @param {Share[]} shares
   * @param {import("./types.js").Period} period
   */
  issue(name, shares, period = {}) {
    const texts = shares.map((share) => share.export());
    const epochs = Uint32Array.from(this.epochs(period));
    return new PrivateKey(translated(() => this.#native.issue(textOf(name), texts, epochs)));
  }
}

/** @param {number} epoch */
export function wholeEpoch(epoch) {
  return whole("an epoch", epoch, 0, 2 ** 32 - 1);
}

/**
 * WebAssembly would wrap any other number around.
 * @param {string} name
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function whole(name, value, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} is a whole number from ${least} to ${most}`);
}
