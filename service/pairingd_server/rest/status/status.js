// The status page. Everything that the service says goes in as text, never as markup.

import { colour, number, plot } from "./plot.js";

const STALE = {
  keys: "The key file cannot be loaded. After five minutes of this, every key is refused.",
  certificate: "The certificate cannot be loaded. The earlier one is still in use.",
};
const WELCOME =
  "Enter an API key to see this service's status. An admin key also shows the tenants and the store.";
// The store's totals are counted in the database, so they are asked for less often.
const STORE_SECONDS = 5;

const byId = (id) => document.getElementById(id);
const sum = (values) => values.reduce((total, value) => total + value, 0);

let curves = [];
let lastStore = null;
let key = "";
let timer;

const headers = () => (key ? { authorization: `Bearer ${key}` } : {});

async function call(path, body) {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: headers(),
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message, { cause: answer.error.code });
  return answer;
}

function describe(device) {
  if (device.kind === "cpu")
    return `CPU, ${device.threads} thread${device.threads > 1 ? "s" : ""}, ${device.kernel}`;
  const what = `${device.profile ?? device.address}${device.emulated ? ", emulated" : ""}`;
  return device.fault ? `${what}: ${device.fault}` : what;
}

/** Each row is a list of cells: a number, a text, or a text and its class. */
function fill(id, rows) {
  const body = byId(id);
  body.replaceChildren();
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) {
      const [textContent, className = ""] =
        typeof cell === "number" ? [number(cell), "number"] : [cell].flat();
      Object.assign(row.insertCell(), { textContent, className });
    }
  }
  return [...body.rows];
}

function showDevices(devices, samples) {
  const last = samples.at(-1);
  const rows = devices.map((device) => [
    device.id,
    [device.state, device.state],
    describe(device),
    device.curves.join(", "),
    device.answered,
    last ? (last.pairs[device.id] ?? 0) / last.seconds : 0,
  ]);
  for (const [index, row] of fill("devices", rows).entries())
    row.cells[0].style.color = colour(index);
}

function showPlots(devices, samples) {
  const rates = (field, name) => samples.map((each) => (each[field][name] ?? 0) / each.seconds);
  const milliseconds = (field) => samples.map((each) => each[field] && 1000 * each[field]);
  const codes = [...new Set(samples.flatMap((each) => Object.keys(each.refusals)))].sort();
  plot(byId("plot"), new Map(devices.map(({ id }) => [id, rates("pairs", id)])));
  plot(
    byId("latency"),
    new Map([
      ["median", milliseconds("median")],
      ["99th percentile", milliseconds("p99")],
    ]),
  );
  plot(byId("queue"), new Map([["waiting", samples.map((each) => each.waiting_pairs)]]));
  plot(byId("refusals"), new Map(codes.map((code) => [code, rates("refusals", code)])));
  const refused = sum(samples.flatMap((each) => Object.values(each.refusals)));
  const requests = sum(samples.map((each) => each.requests));
  byId("totals").textContent = `${number(requests)} requests, ${number(refused)} refused`;
}

function showBanners(problems) {
  const banners = Object.entries(problems).map(([file, reason]) => {
    const textContent = reason ? `${STALE[file]} Cause: ${reason}` : STALE[file];
    return Object.assign(document.createElement("p"), { textContent });
  });
  // Replacing the same text would have a screen reader announce it again.
  const text = banners.map((banner) => banner.textContent).join("");
  if (byId("banners").textContent !== text) byId("banners").replaceChildren(...banners);
}

function showTenants(tenants) {
  byId("tenant-section").hidden = !tenants;
  const rows = (tenants ?? []).map((tenant) => [
    tenant.name,
    tenant.pairs_per_second,
    tenant.pairs,
    tenant.requests,
    tenant.refusals,
    [tenant.rate?.toLocaleString("en") ?? "none", "number"],
    [tenant.weight.toLocaleString("en"), "number"],
  ]);
  fill("tenants", rows);
}

function showStorage({ tenants, archives }) {
  const rows = tenants.map(({ tenant, bytes, quota, departed }) => {
    const own = archives.tenants.find((each) => each.tenant === tenant);
    const counts = [own?.archives, own?.documents, own?.segments, own?.most_segments];
    return [
      departed ? `${tenant} (departed)` : tenant,
      bytes / 2 ** 20,
      [`${Math.round((100 * bytes) / quota)}%`, "number"],
      ...counts.map((count) => count ?? 0),
    ];
  });
  fill("storage", rows);
  const { searches, search_seconds: seconds } = archives;
  byId("archive-searches").textContent = searches
    ? `archive searches here: ${number(searches)}, in ${number((1000 * seconds) / searches)} ms on average`
    : "";
}

async function showStore(isAdmin) {
  const now = performance.now() / 1000;
  if (isAdmin && lastStore && now - lastStore.now < STORE_SECONDS) return;
  const store = isAdmin ? await call("v1/store") : null;
  byId("store-section").hidden = !store || store.kind === "none";
  if (!store) return;
  const searches = lastStore ? (store.searches - lastStore.searches) / (now - lastStore.now) : 0;
  lastStore = { now, searches: store.searches };
  const state = [store.error ?? store.state, store.state];
  const size = [store.indexes, store.documents, store.entries, store.bytes / 2 ** 20];
  fill("store", [[store.kind, state, ...size.map(Number), Math.max(0, searches), store.errors]]);
  showStorage(store);
}

/** Polling stops until a key is given, so that a page left open is no load and no alarm. */
function askForKey(hint) {
  byId("key-hint").textContent = hint;
  byId("key-field").hidden = false;
  byId("problem").hidden = byId("metrics").hidden = true;
  document.querySelector("main").hidden = true;
  byId("key").focus();
}

async function refresh() {
  try {
    if (!curves.length) {
      ({ curves } = await call("v1/curves"));
      const label = (curve) => (curve.broken ? `${curve.name} (broken)` : curve.name);
      byId("curve").replaceChildren(...curves.map((curve) => new Option(label(curve), curve.name)));
    }
    const { replica, devices } = await call("v1/devices");
    const { samples, problems, tenants } = await call("v1/activity");
    byId("replica").textContent = replica;
    showBanners(problems);
    showDevices(devices, samples);
    showPlots(devices, samples);
    showTenants(tenants);
    byId("metrics").hidden = tenants === null;
    await showStore(tenants !== null);
    byId("problem").hidden = true;
    byId("key-hint").textContent = "";
    document.querySelector("main").hidden = false;
  } catch (error) {
    if (error.cause === "unauthenticated" || error.cause === "forbidden")
      return askForKey(key ? `That key was refused: ${error.message}.` : WELCOME);
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
  }
  byId("run").disabled = !curves.length;
  clearTimeout(timer);
  timer = setTimeout(refresh, 1000);
}

async function runBatch() {
  const curve = curves.find((each) => each.name === byId("curve").value);
  const { max_pairs: most } = await call("v1/limits");
  const length = byId("pairs").valueAsNumber;
  if (length > most) throw new Error(`A batch holds ${number(most)} pairs at most.`);
  const began = performance.now();
  const { results } = await call("v1/pairings", {
    curve: curve.name,
    backend: byId("backend").value,
    ...curve.generators,
    pairs: Array.from({ length }, () => ({})),
  });
  const devices = [...new Set(results.map((result) => result.device))].join(", ");
  const time = number(performance.now() - began);
  return `${number(length)} answered by ${devices} in ${time} ms\ngt = ${results[0].gt}`;
}

byId("batch").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("answer").textContent = "Working…";
  byId("answer").textContent = await runBatch().catch((error) => error.message);
});
// A link cannot carry the key that `/metrics` needs, so the page fetches the text and opens that.
byId("metrics").addEventListener("click", async (event) => {
  if (!key) return;
  event.preventDefault();
  const response = await fetch("metrics", { headers: headers() });
  window.open(URL.createObjectURL(await response.blob()));
});
byId("key-field").addEventListener("submit", (event) => {
  event.preventDefault();
  key = byId("key").value.trim();
  // No key has other characters, and `fetch` would refuse some of them with an obscure error.
  if (/[^!-~]/.test(key)) askForKey("That is not a key. Paste what `pairingd keygen` printed.");
  else refresh();
});

refresh();
