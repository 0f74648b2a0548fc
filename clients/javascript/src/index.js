export { fromHex, toHex } from "./bytes.js";
export { Client } from "./client.js";
export { PairingdError } from "./errors.js";
