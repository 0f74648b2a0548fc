import { Authority, Login } from "../src/ibe/index.js";

const element = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));
const here = location.origin + location.pathname;
const settings = { onFault: report };

/** @type {Authority} */
let authority;
/** @type {Login | undefined} */
let login;

/** @param {unknown} problem */
function report(problem) {
  element("problem").value += `${problem instanceof Error ? problem.message : problem}\n`;
}

/**
 * @param {string} id
 * @param {string} event
 * @param {() => unknown} action
 */
function on(id, event, action) {
  element(id).addEventListener(event, () => {
    element("problem").value = element("plaintext").value = "";
    Promise.resolve().then(action).catch(report);
  });
}

/** @param {string} json */
function choose(json) {
  authority = new Authority(json);
  login = undefined;
  localStorage.authority = json;
  element("fingerprint").value = `Its fingerprint is ${authority.fingerprint}.`;
  element("name").value = "";
  element("steps").disabled = false;
}

async function resume() {
  if (localStorage.authority) choose(localStorage.authority);
  const [pending, returnedTo] = [sessionStorage.pending, location.href];
  sessionStorage.removeItem("pending");
  if (!(pending && location.search)) return;
  history.replaceState(null, "", here);
  login = await Login.finish(authority, pending, returnedTo, settings);
  element("name").value = `You are ${(await login.fetchKey()).name}.`;
}

on("authority", "change", async () => choose((await element("authority").files?.[0].text()) ?? ""));

on("login", "click", async () => {
  const attempt = Number(sessionStorage.attempts ?? 0);
  const { url, pending } = await Login.begin(authority, {
    redirectUri: here,
    attempt,
    ...settings,
  });
  Object.assign(sessionStorage, { pending, attempts: attempt + 1 });
  location.assign(url);
});

on("encrypt", "click", () => {
  const to = element("to").value.split(",");
  const file = authority.encrypt(element("message").value, { to, armor: true });
  element("ciphertext").value = new TextDecoder().decode(file);
});

on("decrypt", "click", async () => {
  if (!login) throw new Error("Log in first.");
  const plaintext = await login.decrypt(element("ciphertext").value);
  element("plaintext").value = new TextDecoder().decode(plaintext);
});

resume().catch(report);
