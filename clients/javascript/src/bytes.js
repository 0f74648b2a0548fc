// Bytes and big numbers, to and from the text that JSON carries.

const DIGITS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
// In these, "cafe" could be a word or two bytes, and the service could not tell which was meant.
const NEVER_TEXT = new Set(["message", "messages", "g1_message", "g2_message", "prefix"]);
const BYTES_IN_REPLIES = new Set(["gt", "tag", "tags", "point", "g1", "g2", "prefix"]);

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => DIGITS[byte]).join("");
}

/** @param {string} text */
export function fromHex(text) {
  const digits = text.replace(/^0x/i, "");
  if (digits.length % 2 || /[^0-9a-f]/i.test(digits)) {
    throw new TypeError("the text is not whole bytes in hexadecimal");
  }
  const byte = (/** @type {number} */ at) => Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16);
  return new Uint8Array(digits.length / 2).map((_, at) => byte(at));
}

/** @param {object} fields */
export function writeRequest(fields) {
  if ("encoding" in fields) throw new TypeError("the client takes bytes, and no encoding");
  return new TextEncoder().encode(JSON.stringify(fields, writeField));
}

/** @param {string} text */
export function readReply(text) {
  return JSON.parse(text, (name, value) => {
    if (!BYTES_IN_REPLIES.has(name)) return value;
    return Array.isArray(value) ? value.map(fromHex) : fromHex(value);
  });
}

/**
 * @this {Record<string, unknown>}
 * @param {string} name
 * @param {unknown} value
 */
function writeField(name, value) {
  // Node's Buffer has turned itself into an object by now, so look at what it was.
  const given = this[name];
  // The 0x keeps a scalar whose digits are all decimal from being read as a decimal number.
  if (given instanceof Uint8Array) return `0x${toHex(given)}`;
  if (given instanceof ArrayBuffer) return `0x${toHex(new Uint8Array(given))}`;
  if (typeof given === "bigint") return `0x${given.toString(16).padStart(64, "0")}`;
  if (NEVER_TEXT.has(name) && [given].flat().some((each) => typeof each === "string")) {
    throw new TypeError(
      `${name} takes bytes: use new TextEncoder().encode(text), or fromHex(text)`,
    );
  }
  return value;
}
