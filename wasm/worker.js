// The engine in a Web Worker. It takes start and request messages, and posts progress, ready, failed, weights and reply.
/* global SITE */

const ROOT = new URL(".", import.meta.url);
const ENGINE = new URL("engine/", ROOT);
const CACHE = `tablic ${ROOT} ${SITE.version}`;
/** How many milliseconds a download may stay silent. */
const PATIENCE = 20_000;
// Scripts are imported, and so cannot be counted.
const COUNTED = SITE.first.filter((path) => path.startsWith("engine/") && !path.endsWith(".js"));
const total = COUNTED.reduce((sum, path) => sum + SITE.sizes[path], 0);
const plainFetch = fetch.bind(globalThis);
/** The weights that could not be fetched, each with whether another try is under way. @type {Map<string, boolean>} */
const missing = new Map();

/**
 * A whole file, or an error. It is kept from here, since on a first visit the service worker is not running yet.
 * @param {URL | string} url @param {(bytes: number) => void} count
 */
async function download(url, count = () => {}) {
  const patience = new AbortController();
  const watch = () => setTimeout(() => patience.abort(), PATIENCE);
  const chunks = [];
  let timer = watch();
  try {
    const response = await plainFetch(url, { cache: "no-cache", signal: patience.signal });
    if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
    const reader = response.body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(part.value);
      count(part.value.length);
    }
  } finally {
    clearTimeout(timer);
  }
  // WebAssembly is compiled only with this type, which not every host gives.
  const file = new Blob(chunks, { type: String(url).endsWith(".wasm") ? "application/wasm" : "" });
  if (file.size !== SITE.sizes[String(url).replace(ROOT.href, "")]) throw new Error(`${url}: it came incomplete`);
  globalThis.caches
    ?.open(CACHE)
    .then(async (cache) => (await cache.match(url)) ?? cache.put(url, new Response(file)))
    .catch(() => {}); // Storage may be full or refused, which costs only the offline use.
  return new Response(file);
}

/** @param {Response} response */
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

/** @param {number} maxTouchPoints By which Pyodide tells an iPad from a Mac, and which a worker's navigator lacks. */
async function start(maxTouchPoints) {
  Object.defineProperty(navigator, "maxTouchPoints", { value: maxTouchPoints });
  const weights = COUNTED.find((path) => path.endsWith(".weights")).replace("engine/", "");
  let loaded = 0;
  // Pyodide has no hook for progress, and it waits for ever on a file that fails.
  const broken = new Promise((_, reject) => {
    globalThis.fetch = (url) => {
      const response = download(url, (bytes) => {
        loaded += bytes;
        postMessage({ type: "progress", loaded: Math.min(loaded, total), total });
      });
      response.catch(reject);
      return response;
    };
  });
  const loading = Promise.all([
    import("./engine/pyodide.js").then(({ loadPyodide }) => loadPyodide({ indexURL: ENGINE.href })),
    ...["tablic.zip", weights].map((name) => fetch(new URL(name, ENGINE)).then(bytesOf)),
  ]);
  const [pyodide, archive, firstWeights] = await Promise.race([loading, broken]);
  pyodide.unpackArchive(archive, "zip");
  const carrier = pyodide.pyimport("carrier");
  carrier.add_weights(weights, firstWeights);
  postMessage({ type: "ready" });
  return carrier;
}

/** The Python half, once it has started. @type {ReturnType<typeof start>} */
let started;

/** Without them the engine goes on with its plain evaluator, and the page says so. @param {string} name */
async function fetchWeights(name) {
  const bytes = await download(new URL(name, ENGINE)).then(bytesOf, () => new Uint8Array());
  (await started).add_weights(name, bytes);
  if (bytes.length) missing.delete(name);
  else missing.set(name, false);
  postMessage({ type: "weights", areMissing: missing.size > 0 });
}

/** @param {{id: number}} request */
async function reply(request) {
  const carrier = await started;
  for (const [name, isUnderWay] of missing) {
    missing.set(name, true);
    if (!isUnderWay) fetchWeights(name).catch(fail);
  }
  const line = JSON.stringify(request);
  let text = carrier.reply_to(line);
  while (text.endsWith(".weights")) {
    await fetchWeights(text);
    text = carrier.reply_to(line);
  }
  postMessage({ type: "reply", reply: { id: request.id, ...JSON.parse(text) } });
}

/** @param {unknown} error */
function fail(error) {
  postMessage({ type: "failed", error: String(error) });
}

self.onmessage = ({ data }) => {
  if (data.type === "start") started = start(data.maxTouchPoints);
  (data.type === "start" ? started : reply(data.request)).catch(fail);
};
