import type { CallOptions, Client, IndexedError, RejectOptions } from "../types.js";

/** It is read as it is needed. */
export type Many<Item> = Iterable<Item> | AsyncIterable<Item>;
/** What `export` gave, as a stream, a `File` or a `Blob`, bytes or text. */
export type Export = ReadableStream<Uint8Array<ArrayBuffer>> | BlobPart;

type FieldValue = string | number | boolean | null;

export interface ArchiveDocument {
  /** A whole number stands for its digits. */
  id: string | number | bigint;
  /** What a plain word searches. */
  text: string;
  fields?: Record<string, FieldValue | FieldValue[]> | null;
  /** As `2026-03-01`. A `Date` stands for its day in UTC. */
  date?: string | Date | null;
  /** Text that is not searched, and that a hit has. */
  note?: string | null;
}

export interface Hit {
  id: string;
  date: string | null;
  note: string | null;
  /** Higher for a document that was added later. Merges and rotations keep it. */
  position: number;
}

/** The documents that match, with the last added first. */
export interface Hits extends Array<Hit> {
  /** The positions of records that a sender made wrongly. A merge sets them aside. */
  readonly rubbish: number[];
  /** How many the service computed, and on which devices. */
  readonly pairings: number;
  readonly devices: string[];
}

export interface Archived {
  added: number;
  /** Documents that were there already, exactly as given. */
  unchanged: number;
  /** One for each document that was left out. */
  errors: IndexedError[];
}

export interface Rewritten {
  /** How many were written again. */
  documents: number;
  /** How many the archive has now. */
  segments: number;
  /** Records that a sender made wrongly, which searches no longer meet. */
  set_aside: number;
  /** Documents that a repair found damaged. Add them again. */
  lost: number;
}

export interface ArchiveInfo {
  name: string;
  documents: number;
  /** A search costs a pairing for each. */
  segments: number;
  bytes: number;
  set_aside: number;
}

export interface ArchiveSettings {
  /** Makes segments smaller than 50,000 documents, to save memory. */
  segmentDocuments?: number;
}

/** The owner's key to an archive, or a sender's, which can only add. Both are secrets. */
export class ArchiveKey {
  /** Reads what `export` gave, or a key file of the Python client's. */
  constructor(text: string);
  /** A new owner's key. Nothing can be found without it, so keep a copy. */
  static generate(): ArchiveKey;
  readonly isOwner: boolean;
  forSenders(): ArchiveKey;
  export(): string;
}

/**
 * A searchable index at the service, which never sees a word, an id, a note or a key.
 * Every method is safe to call again after a failure.
 */
export class Archive {
  /** Opens an archive that exists. Nothing is sent before the first call. */
  constructor(client: Client, name: string, key: ArchiveKey, settings?: ArchiveSettings);

  /** Makes an archive, unless it is there with this key. */
  static create(
    client: Client,
    name: string,
    key: ArchiveKey,
    options?: ArchiveSettings & CallOptions,
  ): Promise<Archive>;
  /** Your tenant's archives, by name. */
  static list(client: Client, options?: CallOptions): Promise<ArchiveInfo[]>;

  readonly name: string;
  /** The key in use, which a rotation changes. */
  readonly key: ArchiveKey;

  info(options?: CallOptions): Promise<ArchiveInfo>;

  /**
   * Stores documents. If one is bad, or its id holds another document, the rest are stored and then
   * an `ItemsError` is thrown. The owner may `replace` documents instead.
   */
  add(
    documents: Many<ArchiveDocument>,
    options?: RejectOptions & { replace?: boolean },
  ): Promise<Archived>;

  /** A query is as `lunch AND (from:alice OR noon) AND NOT dinner AND date:2026-01..2026-06`. */
  search(
    query: string,
    options?: CallOptions & { limit?: number; backend?: "auto" | "cpu" | "fpga" },
  ): Promise<Hits>;

  /** Gives how many of the documents were there. */
  remove(ids: Many<ArchiveDocument["id"]>, options?: CallOptions): Promise<number>;

  /** Joins small segments. With `repair`, it writes everything again, without what is damaged. */
  merge(options?: CallOptions & { repair?: boolean }): Promise<Rewritten>;

  /** Encrypts everything again under a key that has been exported, and retires the old keys. */
  rotate(newKey: ArchiveKey, options?: CallOptions): Promise<Rewritten>;

  /** Erases the senders' rubbish that merges have set aside, and counts it. */
  eraseSetAside(options?: CallOptions): Promise<number>;

  /** The archive, still encrypted. It is fetched as the stream is read. */
  export(options?: CallOptions): ReadableStream<Uint8Array<ArrayBuffer>>;

  /** Makes the archive from an export, whole or not at all, and counts its documents. */
  importFrom(source: Export, options?: CallOptions): Promise<number>;

  /** Deletes the archive and its documents. */
  delete(options?: CallOptions): Promise<void>;
}
