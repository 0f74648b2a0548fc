export { Archive } from "./archive.js";
export { ArchiveKey } from "./key.js";
