// An operation's input, as lines of JSON.

// How much of the input is handed over at once.
const BATCH_LINES = 2048;
const BATCH_CHARACTERS = 4 << 20;
// No line of an export is nearly this long, and another file may have no lines at all.
const LONGEST_LINE = 16 << 20;
// No member of a document may be this, so the document is refused, and the message names the member.
const UNFIT = [{}];

/**
 * JSON would turn these into nothing, or into something else, without a word.
 * @this {Record<string, unknown>}
 * @param {string} name
 * @param {unknown} value
 */
function faithful(name, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (typeof value === "bigint") return `${value}`;
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) return UNFIT;
  return value === null && this[name] instanceof Date ? UNFIT : value;
}

/**
 * @param {import("./types.js").Many<unknown>} values
 * @param {string} what
 */
export async function* jsonLines(values, what) {
  const isMany = [Symbol.iterator, Symbol.asyncIterator].some((each) => each in Object(values));
  if (typeof values === "string" || !isMany) {
    throw new TypeError(`give an array of ${what}, even if there is only one`);
  }
  for await (const value of values) yield JSON.stringify(value, faithful) ?? "null";
}

/** @param {import("./types.js").Export} source */
export async function* textLines(source) {
  const stream = source instanceof ReadableStream ? source : new Blob([source]).stream();
  // Safari's streams are not async iterables.
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  try {
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = piece.value.split("\n");
      lines[0] = rest + lines[0];
      rest = (lines.at(-1)?.length ?? 0) > LONGEST_LINE ? "" : (lines.pop() ?? "");
      yield* lines;
    }
    yield rest;
  } finally {
    await reader.cancel().catch(() => {}); // It repeats the error of a stream that failed.
  }
}

/**
 * The next lines, or none at the end.
 * @param {AsyncIterator<string>} lines
 */
export async function nextBatch(lines) {
  const batch = [];
  for (let size = 0; batch.length < BATCH_LINES && size < BATCH_CHARACTERS; ) {
    const { done, value } = await lines.next();
    if (done) break;
    batch.push(value);
    size += value.length;
  }
  return batch;
}
