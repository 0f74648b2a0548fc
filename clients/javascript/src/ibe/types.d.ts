// Identity-based encryption. A refusal is a `PairingdError` whose `code` is `bad_name`, `bad_key`,
// `wrong_key`, `damaged` or `login_failed`.

import type { PairingdError, Settings } from "../types.js";

/** Bytes, or text as UTF-8. */
export type Data = ArrayBufferView | ArrayBuffer | string;
export type Names = string | Iterable<string>;

export interface Addressed {
  message: Data;
  to: Names;
}

export interface EncryptOptions {
  /** Gives ASCII, which can be pasted. */
  armor?: boolean;
  /** By default, the present one. */
  epoch?: number;
}

/** Each end is the present, unless it is given. */
export interface Period {
  since?: Date;
  until?: Date;
}

export interface CreateOptions {
  shares?: number;
  /** By default, a majority. */
  threshold?: number;
  /** By default 7. */
  epochDays?: number;
  urls?: string[];
}

export interface LoginSettings extends Pick<Settings, "allowCleartext" | "fetch"> {
  /** Hears of each server that was down or lied while enough others served. */
  onFault?: (description: string) => void;
}

/** All that a sender needs. Keep one: it grows quicker with use. */
export class Authority {
  /** From the text of its public file, which `JSON.stringify` gives back. */
  constructor(json: string);
  static create(options?: CreateOptions): { authority: Authority; shares: Share[] };
  readonly fingerprint: string;
  readonly threshold: number;
  /** By the numbers of the servers' shares. */
  readonly urls: ReadonlyMap<number, string>;
  epoch(when?: Date): number;
  epochs(period?: Period): number[];
  /** What `age -r` takes. */
  recipient(name: string): string;
  /** An age file that each of the names can open. */
  encrypt(message: Data, options: { to: Names } & EncryptOptions): Uint8Array;
  encryptAll(messages: Iterable<Addressed>, options?: EncryptOptions): Uint8Array[];
  /** From a threshold of shares, with no server. */
  issue(name: string, shares: Share[], period?: Period): PrivateKey;
}

export class Share {
  /** From the text of its file. */
  constructor(text: string);
  readonly number: number;
  /** That text, which is secret. */
  export(): string;
}

export class PrivateKey {
  /** From the text of its file. */
  constructor(text: string);
  readonly name: string;
  readonly epochs: number[];
  /** That text, which is secret. */
  export(): string;
  /** The plaintext of an age file, binary or armoured. */
  decrypt(file: Data): Uint8Array;
  /** Throws an `ItemsError` if any file does not open. */
  decryptAll(files: Iterable<Data>): Uint8Array[];
  decryptAll(files: Iterable<Data>, options: { reject: false }): (Uint8Array | PairingdError)[];
}

export class Login {
  private constructor();
  /** For a program. Each token goes only to the server whose URL is its sole audience. */
  static withTokens(authority: Authority, tokens: string[], settings?: LoginSettings): Login;
  /**
   * For a person: keep `pending`, which is secret, and go to `url`. After a failure, count `attempt`
   * up, so that another server finishes the login.
   */
  static begin(
    authority: Authority,
    settings: LoginSettings & { redirectUri: string; attempt?: number },
  ): Promise<{ url: string; pending: string }>;
  /** `returnedTo` is the whole URL that the provider sent the person back to. */
  static finish(
    authority: Authority,
    pending: string,
    returnedTo: string | URL,
    settings?: LoginSettings,
  ): Promise<Login>;
  /** The user's key for these epochs, or for the present one. */
  fetchKey(epochs?: Iterable<number>): Promise<PrivateKey>;
  /** Fetches the key that the file needs, unless it has, and decrypts here. */
  decrypt(file: Data): Promise<Uint8Array>;
}
