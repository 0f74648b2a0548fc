// Compiled, and never run: the declarations accept right calls and refuse wrong ones.

import { Client, PairingdError } from "pairingd";
import { Archive, ArchiveKey } from "pairingd/archive";
import { Authority } from "pairingd/ibe";

const client = new Client("http://127.0.0.1:8080", { apiKey: "key" });
const pairs = [{ g1: new Uint8Array(48), g2: { x: [1n, 2n], y: ["3", "4"] } }];

const [value] = await client.pairings({ curve: "bls12-381", pairs });
if (!value.error) value.gt satisfies Uint8Array;
// @ts-expect-error: a result may be an error.
value.gt.length;

const [tag] = await client.pairings({ curve: "bls12-381", pairs, hash: "sha256" });
if (!tag.error) tag.tag satisfies Uint8Array;

// @ts-expect-error: a message is bytes.
await client.verifyBls({ scheme: "pop", signatures: [{ signature: "00", message: "text" }] });
// @ts-expect-error: the scheme has no default.
await client.verifyBls({ signatures: [] });

for await (const document of client.indexes.documents("mail")) {
  await client.indexes.add("copy", { documents: [document] });
}

const archive = await Archive.create(client, "mail", ArchiveKey.generate());
await archive.add([{ id: 1, text: "Lunch?", fields: { to: ["bob"] }, date: new Date() }]);
(await archive.search("lunch", { limit: 20 }))[0].id satisfies string;
await archive.importFrom(archive.export());
// @ts-expect-error: a document has text.
await archive.add([{ id: 1 }]);

new PairingdError("overloaded", "wait").retryAfter satisfies number | undefined;

const { authority, shares } = Authority.create();
const key = authority.issue("bob", shares);
key.decrypt(authority.encrypt("hello", { to: "bob" })) satisfies Uint8Array;
// @ts-expect-error: a file is for someone.
authority.encrypt("hello", {});
// @ts-expect-error: a result may be an error.
key.decryptAll([], { reject: false })[0] satisfies Uint8Array;
