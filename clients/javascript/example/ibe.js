// Boneh-Franklin encryption as a key encapsulation: the pairing's hash is the key of AES-GCM.

import { fromHex } from "../src/index.js";

/** @typedef {import("../src/index.js").Client} Client */

const CURVE = { curve: "bls12-381", infinity: /** @type {const} */ ("reject") };
const DST = "PAIRINGD-EXAMPLE-PAGE-V1_BLS12381G1_XMD:SHA-256_SSWU_RO_";
const KEY_HASH = { hash: /** @type {const} */ ("sha256"), prefix: bytesOf("example page key") };
const GENERATOR = fromHex(
  "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e" +
    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
);
const ORDER = 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n;
// Each key seals one message, so a fixed nonce is safe.
const NONCE = new Uint8Array(12);

/** Twice the order's length, so that reducing leaves no bias to speak of. */
export function randomScalar() {
  const words = crypto.getRandomValues(new BigUint64Array(8));
  return 1n + (words.reduce((high, word) => (high << 64n) | word) % (ORDER - 1n));
}

/**
 * @param {Client} client
 * @param {bigint} secret
 */
export function publicKey(client, secret) {
  return point(client, { g2: GENERATOR, scalar: secret });
}

/**
 * @param {Client} client
 * @param {bigint} masterKey
 * @param {string} name
 */
export function privateKey(client, masterKey, name) {
  return point(client, { g1_message: bytesOf(name), scalar: masterKey });
}

/**
 * @param {Client} client
 * @param {Uint8Array} masterPublicKey
 * @param {string} name
 * @param {string} message
 */
export async function encrypt(client, masterPublicKey, name, message) {
  const scalar = randomScalar();
  const header = await publicKey(client, scalar);
  const key = await aesKey(client, { g1_message: bytesOf(name), g2: masterPublicKey, scalar });
  const sealed = await crypto.subtle.encrypt(aes(header), key, bytesOf(message));
  return Uint8Array.from([...header, ...new Uint8Array(sealed)]);
}

/**
 * @param {Client} client
 * @param {Uint8Array} ownKey
 * @param {Uint8Array} ciphertext
 */
export async function decrypt(client, ownKey, ciphertext) {
  const header = ciphertext.slice(0, GENERATOR.length);
  const key = await aesKey(client, { g1: ownKey, g2: header });
  try {
    const opened = await crypto.subtle.decrypt(aes(header), key, ciphertext.slice(header.length));
    return new TextDecoder().decode(opened);
  } catch {
    throw new Error("The message is not for this name, or it has been changed.");
  }
}

/**
 * @param {Client} client
 * @param {import("../src/types.js").Pair} item
 */
async function point(client, item) {
  const [result] = await client.points({ ...CURVE, dst: DST, compress: true, points: [item] });
  if (result.error) throw new Error(result.error.message);
  return result.point;
}

/**
 * @param {Client} client
 * @param {import("../src/types.js").Pair} pair
 */
async function aesKey(client, pair) {
  const [result] = await client.pairings({ ...CURVE, ...KEY_HASH, dst: DST, pairs: [pair] });
  if (result.error) throw new Error(result.error.message);
  return crypto.subtle.importKey("raw", result.tag.slice(), "AES-GCM", false, [
    "encrypt",
    "decrypt",
  ]);
}

/** @param {Uint8Array} header */
function aes(header) {
  return { name: "AES-GCM", iv: NONCE, additionalData: header.slice() };
}

/** @param {string} text */
function bytesOf(text) {
  return new TextEncoder().encode(text);
}
