// Private keys and shares. Neither shows in a log or in JSON, and only `export` gives its text.

import { PairingdError, rejectBadItems } from "../errors.js";
import { native, translate, translated } from "../wasm.js";

/**
 * Text as UTF-8. Anything but text and bytes is refused, since it would be read as no bytes.
 * @param {import("./types.js").Data} data
 */
export function bytesOf(data) {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw new TypeError("give text or bytes; for a File or a Blob, await its arrayBuffer()");
}

/**
 * The Rust's glue would take anything else for an empty text.
 * @param {unknown} text
 */
export function textOf(text) {
  if (typeof text !== "string") throw new TypeError("a name, a key or an authority is text");
  return text;
}

export class Share {
  #text;

  /** @param {string} text */
  constructor(text) {
    this.number = translated(() => native.ibeShareNumber(textOf(text)));
    this.#text = text;
  }

  export() {
    return this.#text;
  }
}

export class PrivateKey {
  #native;

  /** @param {string | native.IbePrivateKey} text */
  constructor(text) {
    const isNative = text instanceof native.IbePrivateKey;
    this.#native = isNative ? text : translated(() => new native.IbePrivateKey(textOf(text)));
    this.name = this.#native.name();
    this.epochs = [...this.#native.epochs()];
  }

  export() {
    return this.#native.toText();
  }

  /** @param {import("./types.js").Data} file */
  decrypt(file) {
    const [outcome] = this.#native.decryptAll([bytesOf(file)]);
    if (outcome instanceof Error) throw translate(outcome);
    return outcome;
  }

  /**
   * @param {Iterable<import("./types.js").Data>} files
   * @param {import("../types.js").RejectOptions} options
   */
  decryptAll(files, options = {}) {
    const results = this.#native.decryptAll(Array.from(files, bytesOf)).map(translate);
    const errors = results.flatMap((error, index) =>
      error instanceof PairingdError ? [{ index, code: error.code, message: error.message }] : [],
    );
    return rejectBadItems(results, errors, options);
  }
}
