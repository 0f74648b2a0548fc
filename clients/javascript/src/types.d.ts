// Requests have the fields of the REST API, under the same names.

/** Bytes, or the same in hexadecimal. */
export type Bytes = Uint8Array | string;
/** Text is decimal, or hexadecimal after `0x`. Bytes are big-endian. A number is below 2^53. */
export type Scalar = bigint | number | string | Uint8Array;
export type Coordinate =
  | Scalar
  | Scalar[]
  | { c0: Scalar; c1: Scalar }
  | { A0: Scalar; A1: Scalar };
/** A point's bytes, or its coordinates as a library saves them. */
export type Point =
  | Bytes
  | Coordinate[]
  | { x: Coordinate; y: Coordinate; z?: Coordinate }
  | { X: Coordinate; Y: Coordinate };

export interface Settings {
  /** From `pairingd keygen`, if the service needs one. */
  apiKey?: string;
  /** How many more times to send a request that may yet succeed. By default 8. */
  retries?: number;
  /** How long each request may take. By default 300,000. */
  timeoutMs?: number;
  /** The requests that one call keeps in flight. By default 4. */
  concurrency?: number;
  /** The most pairs in a request, if the service takes as many. By default 1,024. */
  batchSize?: number;
  /** Lets `http://` go beyond loopback, because TLS ends elsewhere, as in a service mesh. */
  allowCleartext?: boolean;
  /** In place of the global one. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Ends the call, and the service's work on it. */
  signal?: AbortSignal;
}

export interface RejectOptions extends CallOptions {
  /** With `false`, items that fail are only reported in the result, and throw no `ItemsError`. */
  reject?: boolean;
}

export interface Options {
  backend?: "auto" | "cpu" | "fpga";
  point_format?: string;
  timeout_ms?: number;
}

export interface PointOptions extends Options {
  curve: string;
  infinity?: "allow" | "reject";
  /** Stands in for `g1` in every item that leaves it out. */
  g1?: Point;
  /** Stands in for `g2` in every item that leaves it out. */
  g2?: Point;
}

export interface ValueOptions {
  pairing?: "optimal_ate" | "eta_t" | "tate";
  gt_format?: string;
  /** With this, results are tags: the hash of `prefix` and the value, cut to `tag_bytes`. */
  hash?: "sha256" | "sha3-256";
  prefix?: Uint8Array;
  tag_bytes?: number;
}

export interface MessageOptions {
  /** The domain separation tag under which messages are hashed to the curve. */
  dst?: string;
}

export interface Pair {
  g1?: Point;
  g2?: Point;
  g1_message?: Uint8Array;
  g2_message?: Uint8Array;
  scalar?: Scalar;
}

export interface Product {
  pairs: (Pair & { negate?: boolean })[];
}

export interface BlsSignature {
  signature: Point;
  public_key?: Point;
  public_keys?: Point[];
  message?: Uint8Array;
  messages?: Uint8Array[];
}

export interface ItemError {
  code: string;
  message: string;
}

export interface IndexedError extends ItemError {
  /** The item's place in the call. */
  index: number;
}

/** An item's answer, or its error. */
export type Result<Answer> =
  | (Answer & { error?: undefined })
  | ({ error: ItemError } & { [Field in keyof Answer]?: undefined });

/** The answer to a request with a `hash` has a tag in place of the value. */
export type Value<Request> = Result<
  Request extends { hash: string }
    ? { tag: Uint8Array; device: string }
    : { gt: Uint8Array; device: string }
>;

/** Only `ok` says whether an item is valid: a forgery has no `error`. */
export type Verdict =
  | { ok: boolean; device: string; error?: undefined }
  | { ok: false; device?: undefined; error: ItemError };

export interface Limits {
  max_pairs: number;
  max_body_bytes: number;
}

/**
 * A connection to pairingd. Each method takes any number of items, and keeps their order.
 *
 * The methods that give verdicts throw an `ItemsError` unless every item is valid, and `search` does
 * unless every entry was tested.
 */
export class Client {
  constructor(url?: string | URL, settings?: Settings);

  readonly indexes: Indexes;

  /** The pairing of each pair. */
  pairings<Request extends PointOptions & ValueOptions & MessageOptions & { pairs: Pair[] }>(
    request: Request,
    options?: CallOptions,
  ): Promise<Value<Request>[]>;

  /** The product of the pairings of each list. */
  products<Request extends PointOptions & ValueOptions & MessageOptions & { products: Product[] }>(
    request: Request,
    options?: CallOptions,
  ): Promise<Value<Request>[]>;

  /** Whether each product is 1. */
  checks(
    request: PointOptions & MessageOptions & Pick<ValueOptions, "pairing"> & { checks: Product[] },
    options?: RejectOptions,
  ): Promise<Verdict[]>;

  /** Each point, or hashed message, times its scalar. */
  points(
    request: PointOptions & MessageOptions & { points: Pair[]; compress?: boolean },
    options?: CallOptions,
  ): Promise<Result<{ point: Uint8Array }>[]>;

  /** The entries that match the trapdoor in `g1` or `g2`. One in `errors` was not tested. */
  search(
    request: PointOptions & ValueOptions & { entries: { g1?: Point; g2?: Point; tag: Bytes }[] },
    options?: RejectOptions,
  ): Promise<{ matches: number[]; errors: IndexedError[]; devices: string[] }>;

  /** `pop` assumes that you have verified each key's proof of possession. */
  verifyBls(
    request: Options &
      MessageOptions & {
        scheme: "basic" | "aug" | "pop";
        signature_group?: "g1" | "g2";
        public_key?: Point;
        signatures: BlsSignature[];
      },
    options?: RejectOptions,
  ): Promise<Verdict[]>;

  /** Takes snarkjs's or gnark's JSON. A proof may also be Solidity's eight numbers, or their bytes. */
  verifyGroth16(
    request: Options & {
      curve?: string;
      verification_key: object;
      proofs: { proof: object | Bytes; public: Scalar[] | null }[];
    },
    options?: RejectOptions,
  ): Promise<Verdict[]>;

  /** EIP-4844's `verify_kzg_proof`, for each opening. */
  verifyKzg(
    request: Options & {
      curve?: string;
      tau_g2: Point;
      openings: { commitment: Point; z: Bytes; y: Bytes; proof: Point }[];
    },
    options?: RejectOptions,
  ): Promise<Verdict[]>;

  /** SM9 signatures. An identity is text, and its UTF-8 bytes are what was signed for. */
  verifySm9(
    request: Omit<Options, "point_format"> & {
      master_public_key: Point;
      signatures: { identity: string; message: Bytes; h: Bytes; s: Point }[];
    },
    options?: RejectOptions,
  ): Promise<Verdict[]>;

  /** How large one request may be. */
  limits(options?: CallOptions): Promise<Limits>;
}

export interface IndexSettings extends ValueOptions {
  curve: string;
  /** The group of the entries' points. Trapdoors are in the other. */
  group: "g1" | "g2";
}

export interface Index extends Required<IndexSettings> {
  name: string;
  documents: number;
  entries: number;
  position: number;
}

export interface IndexDocument<P = Point, B = Bytes> {
  id: string;
  entries: { g1?: P; g2?: P; tag?: B; tags?: B[] }[];
}

/** Your tenant's stored indexes. */
export interface Indexes {
  /** Makes an index, unless it is there with the same settings. */
  create(
    name: string,
    settings: IndexSettings & { allow_broken_curve?: boolean },
    options?: CallOptions,
  ): Promise<Index>;
  get(name: string, options?: CallOptions): Promise<Index>;
  list(options?: CallOptions): Promise<Index[]>;
  delete(name: string, options?: CallOptions): Promise<void>;

  /**
   * Stores documents, each in place of any with its id. If some are refused, the rest are stored,
   * and an `ItemsError` carries the result.
   */
  add(
    name: string,
    request: Omit<Options, "backend"> & { documents: IndexDocument[] },
    options?: CallOptions & RejectOptions,
  ): Promise<{ added: number; unchanged: number; errors: IndexedError[]; position: number }>;

  /** Gives how many of the documents were there. `position` is for one whose id is damaged. */
  remove(
    name: string,
    ids: string[],
    options?: CallOptions & { position?: number },
  ): Promise<number>;

  /** Searches to the end. Pass the `cursor` to a later search, to cover only what is new. */
  search(
    name: string,
    request: Options & {
      trapdoors: Point[];
      match?: "any" | "all";
      cursor?: string;
      after?: number;
      until?: number;
    },
    options?: CallOptions,
  ): Promise<{
    matches: { id: string; trapdoors: number[] }[];
    position: number;
    cursor: string;
    pairings: number;
    devices: string[];
  }>;

  /** Every document above `after`, as `add` takes it. */
  documents(
    name: string,
    options?: CallOptions & { cursor?: string; after?: number },
  ): AsyncGenerator<IndexDocument<Uint8Array, Uint8Array>>;
}

/** A request that failed as a whole. */
export class PairingdError extends Error {
  constructor(code: string, message: string, details?: { retryAfter?: number; requestId?: string });
  /** One of the service's codes, or `unreachable` or `bad_reply`. */
  readonly code: string;
  /** Whether the same request may succeed later. The client has already tried, if so. */
  readonly retryable: boolean;
  /** The seconds that the service asked the client to wait. */
  readonly retryAfter?: number;
  /** The request's name in the service's log. */
  readonly requestId?: string;
}

/** A call that ran to its end, but some of whose items failed. Its `code` is that of the first. */
export class ItemsError<Result = unknown> extends PairingdError {
  constructor(errors: IndexedError[], result: Result);
  /** An item that is well formed, but not valid, has the code `invalid`. */
  readonly errors: IndexedError[];
  /** What the call gives with `reject: false`. */
  readonly result: Result;
}

export function toHex(bytes: Uint8Array): string;
export function fromHex(text: string): Uint8Array;
