// Posts each file to a URL with Node's fetch, and prints each reply and status.
import { readFile } from "node:fs/promises";

const [url, ...files] = process.argv.slice(2);
for (const file of files) {
  const response = await fetch(url, { method: "POST", body: await readFile(file) });
  console.log(`${await response.text()}\n${response.status}`);
}
