import { RETRYABLE } from "./tables.js";

/** A request that failed as a whole. */
export class PairingdError extends Error {
  name = "PairingdError";

  /**
   * @param {string} code
   * @param {string} message
   * @param {{retryAfter?: number, requestId?: string}} details
   */
  constructor(code, message, { retryAfter, requestId } = {}) {
    super(message);
    this.code = code;
    this.retryable = code === "unreachable" || RETRYABLE.includes(code);
    this.retryAfter = retryAfter;
    this.requestId = requestId;
  }
}

/**
 * A call that ran to its end, but some of whose items failed.
 * @template Result
 */
export class ItemsError extends PairingdError {
  name = "ItemsError";

  /**
   * @param {import("./types.js").IndexedError[]} errors
   * @param {Result} result
   */
  constructor(errors, result) {
    const [{ index, code, message }] = errors;
    const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
    super(code, `item ${index}: ${message}${others}`);
    this.errors = errors;
    this.result = result;
    // Node prints an uncaught error's fields, and what a search found is private.
    Object.defineProperty(this, "result", { enumerable: false });
  }
}

/**
 * Every object is truthy, so a result that only reports a failure would pass for a success.
 * @template Result
 * @param {Result} result
 * @param {import("./types.js").IndexedError[]} errors
 * @param {import("./types.js").RejectOptions} options
 */
export function rejectBadItems(result, errors, { reject } = {}) {
  if (errors.length && reject !== false) throw new ItemsError(errors, result);
  return result;
}
