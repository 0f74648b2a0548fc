export { fromHex, toHex } from "./bytes.js";
export { Client } from "./client.js";
export { ItemsError, PairingdError } from "./errors.js";
