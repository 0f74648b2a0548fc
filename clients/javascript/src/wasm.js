// The schemes' Rust, which `make wasm` compiles. Importing this module loads it.

import load from "../wasm/pairingd.js";
import { PairingdError } from "./errors.js";

export * as native from "../wasm/pairingd.js";

const url = new URL("../wasm/pairingd_bg.wasm", import.meta.url);
// Node's `fetch` reads no files. The name is kept from bundlers, which would look for the module.
const FILES = "node:fs/promises";
const source =
  url.protocol === "file:" ? (await import(/* @vite-ignore */ FILES)).readFile(url) : fetch(url);
await load({ module_or_path: source });

/**
 * A refusal of the Rust's as a `PairingdError`. Anything else stays as it is.
 * @param {unknown} error
 */
export function translate(error) {
  const code = error instanceof Error && /^pairingd:(.*)/.exec(error.name)?.[1];
  return code ? new PairingdError(code, error.message) : error;
}

/**
 * @template Result
 * @param {() => Result} call
 */
export function translated(call) {
  try {
    return call();
  } catch (error) {
    throw translate(error);
  }
}
