// The names of indexes and archives.

import { PairingdError } from "./errors.js";

/**
 * The route to one index or archive.
 * @param {import("./tables.js").Route} route
 * @param {string} name
 */
export function named(route, name) {
  // Checked here, since `fetch` would resolve a name such as ".." to another route.
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) {
    throw new PairingdError("bad_request", "a name is 1 to 64 of A-Z, a-z, 0-9, _ and -");
  }
  return { ...route, path: route.path.replace("{name}", name) };
}
