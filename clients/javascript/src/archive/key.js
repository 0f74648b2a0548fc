// An archive's keys. Neither kind shows in a log or in JSON, and only `export` gives its text.

import { native, translated } from "../wasm.js";

/** @type {WeakMap<object, {key: native.ArchiveKey, isSaved: boolean}>} */
const secrets = new WeakMap();

/** @param {object} key */
export function secretOf(key) {
  const secret = secrets.get(key);
  if (!secret) throw new TypeError("a key must be an ArchiveKey, as from new ArchiveKey(text)");
  return secret;
}

export class ArchiveKey {
  /** @param {string | native.ArchiveKey} text */
  constructor(text) {
    const isNative = text instanceof native.ArchiveKey;
    const key = isNative ? text : translated(() => new native.ArchiveKey(String(text)));
    secrets.set(this, { key, isSaved: !isNative });
    this.isOwner = key.isOwner();
  }

  static generate() {
    return new ArchiveKey(native.ArchiveKey.generate(Date.now() / 1000));
  }

  forSenders() {
    return new ArchiveKey(secretOf(this).key.forSenders());
  }

  export() {
    const secret = secretOf(this);
    secret.isSaved = true;
    return secret.key.toText();
  }
}
