const RETRYABLE = new Set([
  "no_device",
  "overloaded",
  "rate_limited",
  "shutting_down",
  "slow_peer",
  "store_unavailable",
  "unreachable",
]);

/** A request that failed as a whole. A bad item is a result with an `error`, and is not thrown. */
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
    this.retryable = RETRYABLE.has(code);
    this.retryAfter = retryAfter;
    this.requestId = requestId;
  }
}
