export { Authority } from "./authority.js";
export { PrivateKey, Share } from "./keys.js";
export { Login } from "./login.js";
