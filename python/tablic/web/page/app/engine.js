// Asks the engine, over HTTP or in a Web Worker, whichever the host's carrier.json names.

/** @typedef {(request: Record<string, unknown>) => Promise<object>} Carrier */

/** How long a server may take over a reply, or a download stay silent. A server ends its own work sooner. */
const PATIENCE = 30_000;
/** A slow phone compiles the engine in silence. */
const PATIENCE_TO_START = 120_000;

export class EngineError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.error);
    this.failure = failure;
  }
}

/** Whether the request itself is at fault, so that trying again is no use. @param {unknown} error @returns {error is EngineError} */
export function isRefusal(error) {
  return error instanceof EngineError && !["offline", "busy", "limit", "internal"].includes(error.failure.kind);
}

/** How much of the engine has been downloaded, from 0 to 1, or null when nothing is loading. @type {number | null} */
export let loading = null;

/** Whether the engine does without weights that it could not download. It tries again at each request. */
export let lacksWeights = false;

/** @type {Promise<Carrier> | null} */
let carrier = null;
let onLoading = () => {};

/** Starts loading the engine. @param {() => void} listener Called when `loading` or `lacksWeights` changes. */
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
  carrier ??= fetchJson("carrier.json", { cache: "no-cache" })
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
  return (request) => fetchJson(url, { method: "POST", headers, body: JSON.stringify(request) });
}

/** @param {string} url @param {RequestInit} options */
async function fetchJson(url, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE);
  try {
    return await (await fetch(url, { ...options, signal: patience.signal })).json();
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} url @param {string} serviceWorker @returns {Carrier} */
function inWorker(url, serviceWorker) {
  const worker = new Worker(url, { type: "module" });
  /** @type {Map<number, (reply: object) => void>} */
  const waiting = new Map();
  let [sent, watchdog] = [0, 0];

  /** @param {number | null} share */
  function setLoading(share) {
    loading = share;
    clearTimeout(watchdog);
    if (share !== null)
      watchdog = setTimeout(() => fail("the engine did not load"), share < 1 ? PATIENCE : PATIENCE_TO_START);
    onLoading();
  }

  /** @param {string} error */
  function fail(error) {
    worker.terminate();
    carrier = null;
    lacksWeights = false;
    setLoading(null);
    for (const resolve of waiting.values()) resolve({ error, kind: "offline" });
  }

  worker.onerror = (event) => fail(event.message ?? "the engine did not load");
  worker.onmessage = ({ data }) => {
    if (data.type === "progress") setLoading(data.loaded / data.total);
    else if (data.type === "failed") fail(data.error);
    else if (data.type === "weights") {
      lacksWeights = data.areMissing;
      onLoading();
    } else if (data.type === "ready") {
      setLoading(null);
      // Where a browser allows no service worker, the page still works online.
      navigator.serviceWorker?.register(serviceWorker).catch(() => {});
    } else if (data.type === "reply") {
      waiting.get(data.reply.id)?.(data.reply);
      waiting.delete(data.reply.id);
    }
  };
  worker.postMessage({ type: "start", maxTouchPoints: navigator.maxTouchPoints });
  setLoading(0);
  return (request) =>
    new Promise((resolve) => {
      waiting.set(++sent, resolve);
      worker.postMessage({ type: "request", request: { ...request, id: sent } });
    });
}
