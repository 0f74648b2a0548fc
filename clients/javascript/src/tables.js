// The routes and the error codes. `make generate` writes this from openapi/pairingd.proto.

/**
 * `path` is under /v1/, and `items` is the request's field that lists them.
 * `weight` in batches.js reads the last three.
 * @typedef {{method: string, path: string, items: string, fixed: number, lists: string[],
 *   per: number}} Route
 */

/** @satisfies {Record<string, Route>} */
// biome-ignore format: a row for each route
export const ROUTES = {
  pairings: {"method": "POST", "path": "pairings", "items": "pairs", "fixed": 1, "lists": [], "per": 1},
  products: {"method": "POST", "path": "products", "items": "products", "fixed": 0, "lists": ["pairs"], "per": 1},
  checks: {"method": "POST", "path": "checks", "items": "checks", "fixed": 0, "lists": ["pairs"], "per": 1},
  search: {"method": "POST", "path": "search", "items": "entries", "fixed": 1, "lists": [], "per": 1},
  points: {"method": "POST", "path": "points", "items": "points", "fixed": 1, "lists": [], "per": 1},
  verify_bls: {"method": "POST", "path": "verify/bls", "items": "signatures", "fixed": 1, "lists": ["public_keys", "messages"], "per": 1},
  verify_groth16: {"method": "POST", "path": "verify/groth16", "items": "proofs", "fixed": 4, "lists": ["public"], "per": 8},
  verify_kzg: {"method": "POST", "path": "verify/kzg", "items": "openings", "fixed": 2, "lists": [], "per": 1},
  verify_sm9: {"method": "POST", "path": "verify/sm9", "items": "signatures", "fixed": 2, "lists": [], "per": 1},
  index_create: {"method": "PUT", "path": "indexes/{name}", "items": "", "fixed": 1, "lists": [], "per": 1},
  index_list: {"method": "GET", "path": "indexes", "items": "", "fixed": 1, "lists": [], "per": 1},
  index_get: {"method": "GET", "path": "indexes/{name}", "items": "", "fixed": 1, "lists": [], "per": 1},
  index_delete: {"method": "DELETE", "path": "indexes/{name}", "items": "", "fixed": 1, "lists": [], "per": 1},
  index_add: {"method": "POST", "path": "indexes/{name}/add", "items": "documents", "fixed": 0, "lists": ["entries"], "per": 1},
  index_remove: {"method": "POST", "path": "indexes/{name}/remove", "items": "ids", "fixed": 1, "lists": [], "per": 1},
  index_search: {"method": "POST", "path": "indexes/{name}/search", "items": "trapdoors", "fixed": 1, "lists": [], "per": 1},
  index_documents: {"method": "GET", "path": "indexes/{name}/documents", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_create: {"method": "PUT", "path": "archives/{name}", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_list: {"method": "GET", "path": "archives", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_get: {"method": "GET", "path": "archives/{name}", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_delete: {"method": "POST", "path": "archives/{name}/delete", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_compare: {"method": "POST", "path": "archives/{name}/compare", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_add: {"method": "POST", "path": "archives/{name}/add", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_remove: {"method": "POST", "path": "archives/{name}/remove", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_search: {"method": "POST", "path": "archives/{name}/search", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_segments: {"method": "POST", "path": "archives/{name}/segments", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_rewrite: {"method": "POST", "path": "archives/{name}/rewrite", "items": "", "fixed": 1, "lists": [], "per": 1},
  archive_export: {"method": "POST", "path": "archives/{name}/export", "items": "", "fixed": 1, "lists": [], "per": 1},
};

// biome-ignore format: one line
export const RETRYABLE = ["slow_peer", "overloaded", "rate_limited", "no_device", "shutting_down", "store_unavailable"];
