// A login at an authority, and the keys that it fetches.

import { fromHex, toHex } from "../bytes.js";
import { PairingdError } from "../errors.js";
import { LOOPBACK } from "../transport.js";
import { native, translated } from "../wasm.js";
import { nativeOf, wholeEpoch } from "./authority.js";
import { bytesOf, PrivateKey } from "./keys.js";
import { Servers } from "./servers.js";

/** @typedef {import("./authority.js").Authority} Authority */
/** @typedef {import("./types.js").LoginSettings} LoginSettings */

const EPOCHS_IN_A_REQUEST = 1024;
// An honest file names one epoch, or two if it was written as one ended.
const MOST_EPOCHS_OF_A_FILE = 16;

export class Login {
  #authority;
  #servers;
  #tokens;
  #oneTimeKey;
  /** @type {Map<string, PrivateKey>} */
  #fetched = new Map();

  /**
   * @param {Authority} authority
   * @param {Servers} servers
   * @param {Map<number, string>} tokens
   * @param {native.OneTimeKey} oneTimeKey
   */
  constructor(authority, servers, tokens, oneTimeKey) {
    this.#authority = authority;
    this.#servers = servers;
    this.#tokens = tokens;
    this.#oneTimeKey = oneTimeKey;
  }

  /**
   * @param {Authority} authority
   * @param {string[]} tokens
   * @param {LoginSettings} settings
   */
  static withTokens(authority, tokens, settings = {}) {
    const byServer = new Map();
    for (const token of tokens) {
      const [audience, ...others] = [claimsOf(token).aud].flat();
      const url = String(audience).replace(/\/+$/, "");
      const server = [...authority.urls].find((each) => each[1] === url);
      if (!server || others.length) throw failed("a token's sole audience must be a server's URL");
      byServer.set(server[0], token);
    }
    const servers = new Servers(authority, settings);
    return new Login(authority, servers, byServer, native.OneTimeKey.generate());
  }

  /**
   * @param {Authority} authority
   * @param {LoginSettings & {redirectUri: string, attempt?: number}} settings
   */
  static async begin(authority, { redirectUri, attempt = 0, ...settings }) {
    const { endpoint, clientId, relays } = await findProvider(authority, settings);
    const oneTimeKey = native.OneTimeKey.generate();
    const [state, verifier] = [0, 1].map(() => toHex(crypto.getRandomValues(new Uint8Array(32))));
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
    const challenge = btoa(String.fromCharCode(...new Uint8Array(digest)));
    const parameters = {
      response_type: "code",
      scope: "openid email",
      client_id: clientId,
      redirect_uri: redirectUri,
      state,
      nonce: oneTimeKey.nonce(fromHex(authority.fingerprint)),
      code_challenge: challenge.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, ""),
      code_challenge_method: "S256",
    };
    for (const [name, value] of Object.entries(parameters)) endpoint.searchParams.set(name, value);
    const relay = relays[attempt % relays.length];
    const pending = { relay, state, verifier, redirectUri, oneTimeKey: oneTimeKey.toText() };
    return { url: endpoint.href, pending: JSON.stringify(pending) };
  }

  /**
   * @param {Authority} authority
   * @param {string} pending
   * @param {string | URL} returnedTo
   * @param {LoginSettings} settings
   */
  static async finish(authority, pending, returnedTo, settings = {}) {
    const { relay, state, verifier, redirectUri, oneTimeKey: text } = JSON.parse(pending);
    const fields = Object.fromEntries(new URL(returnedTo).searchParams);
    if (fields.error) throw failed(`the provider refused the login: ${fields.error}`);
    if (fields.state !== state) throw failed("this is not the login that was begun");
    const servers = new Servers(authority, settings);
    const oneTimeKey = translated(() => new native.OneTimeKey(text));
    const body = { code: fields.code, verifier, redirect_uri: redirectUri };
    const { replies, faults } = await servers.ask([[relay, { path: "token", body }]]);
    const token = replies.get(relay)?.id_token;
    if (claimsOf(token).nonce !== oneTimeKey.nonce(fromHex(authority.fingerprint))) {
      if (!faults.size) faults.set(relay, "gave no token for this login");
      throw servers.failure("the login was not finished; the next attempt asks another", faults);
    }
    const tokens = new Map([...authority.urls.keys()].map((number) => [number, token]));
    return new Login(authority, servers, tokens, oneTimeKey);
  }

  /** @param {Iterable<number>} epochs */
  async fetchKey(epochs = [this.#authority.epoch()]) {
    const wanted = [...Uint32Array.from(new Set(epochs), wholeEpoch).sort()];
    let key = this.#fetched.get(String(wanted));
    if (!key) {
      let text = "";
      for (let start = 0; start < wanted.length; start += EPOCHS_IN_A_REQUEST) {
        text += await this.#fetch(wanted.slice(start, start + EPOCHS_IN_A_REQUEST));
      }
      key = new PrivateKey(text);
      this.#fetched.set(String(wanted), key);
    }
    return key;
  }

  /** @param {import("./types.js").Data} file */
  async decrypt(file) {
    const { fingerprint } = this.#authority;
    const epochs = new Set(translated(() => native.ibeEpochsOf(bytesOf(file), fingerprint)));
    if (!epochs.size) {
      throw new PairingdError("wrong_key", `the file is not for the authority ${fingerprint}`);
    }
    return (await this.fetchKey([...epochs].slice(0, MOST_EPOCHS_OF_A_FILE))).decrypt(file);
  }

  /** @param {number[]} epochs */
  async #fetch(epochs) {
    const { threshold } = this.#authority;
    const combine = (/** @type {Map<number, any>} */ replies) => {
      const answers = [...replies.values()];
      const names = answers.map(({ name }) => (typeof name === "string" ? name : ""));
      const parts = answers.map(({ parts }) => fromBase64(parts));
      const [wanted, numbers] = [Uint32Array.from(epochs), Uint8Array.from(replies.keys())];
      const authority = nativeOf(this.#authority);
      return translated(() => authority.combine(this.#oneTimeKey, wanted, numbers, names, parts));
    };
    const body = { epochs, one_time_key: this.#oneTimeKey.publicKey() };
    const { replies, faults } = await this.#servers.ask(
      [...this.#tokens].map(([number, token]) => [number, { path: "ibe/key", body, token }]),
      (replies) => replies.size >= threshold && combine(replies).key,
    );
    const { key, liars } = combine(replies);
    for (const liar of liars) faults.set(liar, "lied: its part of the key is wrong");
    if (!key) throw this.#servers.failure(`a key takes ${threshold} right answers`, faults);
    this.#servers.warn(faults);
    return key.toText();
  }
}

/**
 * A threshold must agree, or one server could send the user to a login that commits to its own key.
 * @param {Authority} authority
 * @param {LoginSettings} settings
 */
async function findProvider(authority, settings) {
  const servers = new Servers(authority, settings);
  const agreeing = (/** @type {Map<number, any>} */ replies) => {
    const said = (/** @type {number} */ number) => {
      const { authorization_endpoint, client_id } = replies.get(number);
      return JSON.stringify([authorization_endpoint, client_id]);
    };
    const numbers = [...replies.keys()].sort((a, b) => a - b);
    const groups = numbers.map((one) => numbers.filter((other) => said(other) === said(one)));
    return groups.find((group) => group.length >= authority.threshold);
  };
  const { replies, faults } = await servers.ask(
    [...authority.urls.keys()].map((number) => [number, { path: "login" }]),
    agreeing,
  );
  const relays = agreeing(replies);
  if (!relays) {
    throw servers.failure(`${authority.threshold} servers must agree on where to log in`, faults);
  }
  const others = [...replies.keys()].filter((number) => !relays.includes(number));
  servers.warn(new Map(others.map((number) => [number, "names another login than the rest"])));
  const { authorization_endpoint, client_id } = replies.get(relays[0]);
  const endpoint = new URL(authorization_endpoint);
  const mayBePlain = settings.allowCleartext || LOOPBACK.test(endpoint.hostname);
  if (!(endpoint.protocol === "https:" || (endpoint.protocol === "http:" && mayBePlain))) {
    throw failed("the provider's page is not on https");
  }
  return { endpoint, clientId: String(client_id), relays };
}

/** @param {string} message */
function failed(message) {
  return new PairingdError("login_failed", message);
}

/**
 * Either alphabet. Anything else gives no bytes.
 * @param {any} text
 */
function fromBase64(text) {
  try {
    return Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (c) =>
      c.charCodeAt(0),
    );
  } catch {
    return new Uint8Array();
  }
}

/**
 * Unverified, since it is the servers that judge a token. Empty if this is no JWT.
 * @param {any} token
 */
function claimsOf(token) {
  try {
    return JSON.parse(new TextDecoder().decode(fromBase64(token.split(".")[1]))) ?? {};
  } catch {
    return {};
  }
}
