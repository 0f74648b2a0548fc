// Joins the page's controls to ibe.js.

import { Client, fromHex, toHex } from "../src/index.js";
import { decrypt, encrypt, privateKey, publicKey, randomScalar } from "./ibe.js";

const masterKey = randomScalar();

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {(client: Client) => Promise<void>} action
 */
function onClick(id, action) {
  field(id).addEventListener("click", async () => {
    field("problem").value = field("plaintext").value = "";
    try {
      await action(new Client(field("url").value, { apiKey: field("key").value, retries: 1 }));
    } catch (error) {
      field("problem").value = /** @type {Error} */ (error).message;
    }
  });
}

onClick("encrypt", async (client) => {
  const authority = await publicKey(client, masterKey);
  const sealed = await encrypt(client, authority, field("recipient").value, field("message").value);
  field("ciphertext").value = toHex(sealed);
});

onClick("decrypt", async (client) => {
  const key = await privateKey(client, masterKey, field("reader").value);
  field("plaintext").value = await decrypt(client, key, fromHex(field("ciphertext").value.trim()));
});
