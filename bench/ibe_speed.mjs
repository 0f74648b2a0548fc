// The WebAssembly rows of ibe_speed.py. It prints each one's least µs of CPU time for an item.

import { Authority } from "../clients/javascript/src/ibe/index.js";

const COUNT = 64;
const { authority, shares } = Authority.create();
const key = authority.issue("bob", shares);
const again = Array(COUNT).fill({ message: "hello", to: "bob" });
const files = authority.encryptAll(again);
const large = new Uint8Array(COUNT << 18);
let serial = 0;

const rows = {
  "Decrypt a message": [1, () => key.decrypt(files[0])],
  "Encrypt to a new name": [1, () => authority.encrypt("hello", { to: `${serial++}` })],
  "Decrypt, in a batch": [COUNT, () => key.decryptAll(files)],
  "Encrypt again to one name, in a batch": [COUNT, () => authority.encryptAll(again)],
  "Encrypt a MiB of a large message": [COUNT / 4, () => authority.encrypt(large, { to: "bob" })],
};
const best = ([count, work]) => {
  const times = Array.from({ length: count > 1 ? 3 : 15 }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return user + system;
  });
  return Math.min(...times) / count;
};
console.log(JSON.stringify(Object.entries(rows).map(([label, row]) => [label, best(row)])));
