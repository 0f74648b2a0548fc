// An archive's whole life, for Node and for a page alike. It gives what it saw at each step.

const ids = (hits) => hits.map((hit) => hit.id).join(" ");
const failure = (call) =>
  call.then(() => "none").catch(({ code, name }) => (typeof code === "string" ? code : name));

async function* letters(count) {
  for (let id = 0; id < count; id++) yield { id, text: id % 2 ? "odd" : "even" };
}

export async function live({ Client }, { Archive, ArchiveKey }, url, name, given) {
  const client = new Client(url, { apiKey: given.apiKey });
  const key = ArchiveKey.generate();
  const owner = await Archive.create(client, name, key);
  const sender = new Archive(client, name, key.forSenders(), { segmentDocuments: 20 });
  const lunch = {
    id: "lunch",
    text: "Lunch at NOON? 東京都で",
    fields: new Map([["from", new Set(["Alice"])]]),
    date: new Date("2026-03-01T12:00Z"),
    note: "é🙂",
  };
  const seen = {
    added: [await sender.add(letters(150)), await sender.add([lunch, { id: 0n, text: "even" }])],
    hit: await owner.search("noon AND from:alice AND 京都 AND date:2026-03"),
    first: ids(await owner.search("odd OR lunch", { limit: 3 })),
    pairings: (await owner.search("absent")).pairings,
  };

  const bad = [
    { id: 1, text: "another" },
    { id: 2 ** 60, text: "x" },
    { id: "a", text: "x", date: new Date("never") },
    { id: "b", text: "\ud800" },
    undefined,
  ];
  seen.refused = (await sender.add(bad, { reject: false })).errors.map((each) => each.code);
  seen.failures = [
    await failure(sender.add(bad)),
    await failure(sender.add(lunch)),
    await failure(owner.remove("12")),
    await failure(sender.search("odd")),
    await failure(owner.search("odd AND")),
    await failure(owner.search("odd", { signal: AbortSignal.abort() })),
    await failure(owner.rotate(ArchiveKey.generate())),
  ];

  await owner.add([bad[0]], { replace: true });
  seen.removed = await owner.remove([149, "147", "absent"]);
  seen.merged = await owner.merge();
  const newKey = new ArchiveKey(ArchiveKey.generate().export());
  seen.rotated = (await owner.rotate(newKey)).documents;
  seen.retired = await failure(sender.add([lunch]));
  seen.erased = await owner.eraseSetAside();

  const file = await new Response(owner.export()).blob();
  const copy = new Archive(client, `${name}-copy`, owner.key);
  seen.cutShort = await failure(copy.importFrom(file.slice(0, -9)));
  seen.imported = await copy.importFrom(owner.export());
  await owner.delete();
  const listed = (await Archive.list(client)).filter((each) => each.name.startsWith(name));
  seen.listed = [listed.map((each) => each.name.slice(name.length)), (await copy.info()).documents];
  seen.last = ids(await copy.search("another OR odd", { limit: 2 }));

  const other = new Archive(client, `${name}-other`, new ArchiveKey(given.key));
  await other.importFrom(given.export);
  seen.fromPython = ids(await other.search("STRASSE"));
  return { seen, key: newKey.export(), shown: JSON.stringify([newKey, copy]) };
}
