// Asks the engine, over HTTP or in a Web Worker, whichever the host's carrier.json names.

/** @typedef {(request: Record<string, unknown>) => Promise<object>} Carrier */

export class EngineError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.error);
    this.failure = failure;
  }
}

/** How much of the engine has been downloaded, from 0 to 1, or null when nothing is loading. @type {number | null} */
export let loading = null;

/** @type {Promise<Carrier> | null} */
let carrier = null;
let onLoading = () => {};

/** Starts loading the engine. @param {() => void} listener Called when `loading` changes. */
export function warmUp(listener) {
  onLoading = listener;
  connected().catch(() => {}); // The first request tries again, and reports it.
}

/**
 * @template {keyof Replies} Command
 * @param {Command} command @param {Record<string, unknown>} keys
 * @returns {Promise<Replies[Command]>}
 */
export async function ask(command, keys) {
  const reply = await connected()
    .then((send) => send({ ...keys, command }))
    .catch((error) => ({ error: String(error), kind: "offline" }));
  if ("error" in reply) throw new EngineError(/** @type {Failure} */ (reply));
  return /** @type {Replies[Command]} */ (reply);
}

function connected() {
  carrier ??= fetch("carrier.json")
    .then((response) => response.json())
    .then((named) => (named.worker ? inWorker(named.worker, named.service_worker) : overHttp(named.url)))
    .catch((error) => {
      carrier = null;
      throw error;
    });
  return carrier;
}

/** @param {string} url @returns {Carrier} */
function overHttp(url) {
  const headers = { "Content-Type": "application/json" };
  return async (request) => (await fetch(url, { method: "POST", headers, body: JSON.stringify(request) })).json();
}

/** @param {string} url @param {string} serviceWorker @returns {Carrier} */
function inWorker(url, serviceWorker) {
  const worker = new Worker(url, { type: "module" });
  /** @type {Map<number, (reply: object) => void>} */
  const waiting = new Map();
  let sent = 0;

  /** @param {string} error */
  function fail(error) {
    worker.terminate();
    carrier = null;
    setLoading(null);
    for (const resolve of waiting.values()) resolve({ error, kind: "offline" });
  }

  worker.onerror = (event) => fail(event.message ?? "the engine did not load");
  worker.onmessage = ({ data }) => {
    if (data.type === "progress") setLoading(data.loaded / data.total);
    else if (data.type === "failed") fail(data.error);
    else if (data.type === "ready") {
      setLoading(null);
      // Where a browser allows no service worker, the page still works online.
      navigator.serviceWorker?.register(serviceWorker).catch(() => {});
    } else if (data.type === "reply") {
      waiting.get(data.reply.id)?.(data.reply);
      waiting.delete(data.reply.id);
    }
  };
  setLoading(0);
  return (request) =>
    new Promise((resolve) => {
      waiting.set(++sent, resolve);
      worker.postMessage({ ...request, id: sent });
    });
}

/** @param {number | null} share */
function setLoading(share) {
  loading = share;
  onLoading();
}
