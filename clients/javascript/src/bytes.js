// Bytes and big numbers, to and from the text that JSON carries.

// In these, "cafe" could be a word or two bytes, and the service could not tell which was meant.
const NEVER_TEXT = new Set(["message", "messages", "g1_message", "g2_message", "prefix"]);
const BYTES_IN_REPLIES = new Set(["gt", "tag", "tags", "point", "g1", "g2", "prefix"]);

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const DIGITS = encoder.encode("0123456789abcdef");
const NO_DIGIT = 0x100;
const VALUES = Uint16Array.from({ length: 256 }, (_, code) => {
  const value = Number.parseInt(String.fromCharCode(code), 16);
  return Number.isNaN(value) ? NO_DIGIT : value;
});

/** @param {Uint8Array} given */
export function toHex(given) {
  const bytes = Array.isArray(given) ? Uint8Array.from(given) : bytesOf("the argument", given);
  if (!bytes) throw new TypeError("toHex takes a Uint8Array");
  const text = new Uint8Array(2 * bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    text[2 * at] = DIGITS[bytes[at] >> 4];
    text[2 * at + 1] = DIGITS[bytes[at] & 15];
  }
  return decoder.decode(text);
}

/** @param {string} text */
export function fromHex(text) {
  const digits = encoder.encode(text.replace(/^0x/i, ""));
  const bytes = new Uint8Array(digits.length >> 1);
  let seen = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = (VALUES[digits[2 * at]] << 4) | VALUES[digits[2 * at + 1]];
    bytes[at] = byte;
    seen |= byte;
  }
  if (digits.length % 2 || seen >= NO_DIGIT) {
    throw new TypeError("the text is not whole bytes in hexadecimal");
  }
  return bytes;
}

/**
 * @param {object} fields
 * @param {{field: string, start: number}} [part] The list of items, and where in the call it starts.
 */
export function writeRequest(fields, part) {
  if ("encoding" in fields) throw new TypeError("the client takes bytes, and no encoding");
  if (!part) return encoder.encode(JSON.stringify(written("the request", fields)));
  const { [part.field]: items, ...options } = /** @type {Record<string, any>} */ (fields);
  const list = writtenList(part.field, items, part.start);
  const request = Object.assign({}, written("the request", options), { [part.field]: list });
  return encoder.encode(JSON.stringify(request));
}

/** @param {string} text */
export function readReply(text) {
  return read("", JSON.parse(text));
}

/**
 * `instanceof` would miss the bytes of another realm, such as a frame's or Jest's.
 * @param {string} name
 * @param {unknown} value
 */
function bytesOf(name, value) {
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind === "Uint8Array") return /** @type {Uint8Array} */ (value);
  if (kind.endsWith("ArrayBuffer")) return new Uint8Array(/** @type {ArrayBuffer} */ (value));
  if (!ArrayBuffer.isView(value)) return undefined;
  if (kind === "DataView" || kind === "Uint8ClampedArray" || kind === "Int8Array") {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  throw new TypeError(`${name} is a ${kind}, whose byte order is unclear; give a Uint8Array`);
}

/**
 * An error says which element it is about.
 * @param {string} name
 * @param {unknown[]} list
 * @param {number} start The index of its first element.
 */
function writtenList(name, list, start) {
  return list.map((each, index) => {
    try {
      return written(name, each);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new TypeError(`${name}[${start + index}]: ${error.message}`);
    }
  });
}

/**
 * @param {string} name The nearest field.
 * @param {any} value
 * @returns {unknown}
 */
function written(name, value) {
  switch (typeof value) {
    case "string":
      if (!NEVER_TEXT.has(name)) return value;
      throw new TypeError(
        `${name} takes bytes: use new TextEncoder().encode(text), or fromHex(text)`,
      );
    case "number":
      if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
      throw new TypeError(
        `${name} has a number that is not a safe integer, and may have been rounded; give a bigint or text`,
      );
    case "bigint":
      if (value < 0n) return `${value}`;
      return `0x${value.toString(16).padStart(64, "0")}`;
    case "object": {
      if (value === null) return value;
      if (Array.isArray(value)) return writtenList(name, value, 0);
      const bytes = bytesOf(name, value);
      // The 0x keeps a scalar whose digits are all decimal from being read as a decimal number.
      if (bytes) return `0x${toHex(bytes)}`;
      if (typeof value.toJSON === "function") return written(name, value.toJSON());
      return Object.fromEntries(
        Object.entries(value).map(([field, each]) => [field, written(field, each)]),
      );
    }
    default:
      return value;
  }
}

/**
 * @param {string} name The nearest field.
 * @param {any} value
 * @returns {any}
 */
function read(name, value) {
  if (typeof value === "string") return BYTES_IN_REPLIES.has(name) ? fromHex(value) : value;
  if (Array.isArray(value)) return value.map((each) => read(name, each));
  if (typeof value === "object" && value !== null) {
    for (const field of Object.keys(value)) value[field] = read(field, value[field]);
  }
  return value;
}
