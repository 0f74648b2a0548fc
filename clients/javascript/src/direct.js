// Node can be told to send every `fetch` through the environment's proxy, which would then see keys
// that were meant for loopback, or that travel in cleartext.

/**
 * As much of `fetch` as the client uses, past any proxy. It gives none if the environment names no
 * proxy, or outside Node.
 * @param {string} protocol
 * @returns {typeof fetch | undefined}
 */
export function directFetch(protocol) {
  const node = /** @type {any} */ (globalThis).process;
  // Every Node that can use a proxy has getBuiltinModule, which bundlers leave alone.
  if (!node?.getBuiltinModule) return undefined;
  if (!Object.keys(node.env).some((name) => /^https?_proxy$/i.test(name))) return undefined;
  const http = node.getBuiltinModule(protocol === "https:" ? "https" : "http");
  const { buffer } = node.getBuiltinModule("stream/consumers");
  const agent = new http.Agent({ keepAlive: true });
  return async (url, { method, headers, body, signal } = {}) => {
    const options = { method, agent, signal, headers };
    /** @type {any} */
    const reply = await new Promise((resolve, reject) => {
      http.request(url, options, resolve).on("error", reject).end(body);
    });
    return new Response(await buffer(reply), { status: reply.statusCode, headers: reply.headers });
  };
}
