// The engine in a Web Worker. It takes request objects, and posts progress, ready, failed and reply messages.
/* global SITE */

const ENGINE = new URL("engine/", import.meta.url);
const CACHE = `tablic ${new URL(".", import.meta.url)} ${SITE.version}`;
// Scripts are imported, and so cannot be counted.
const COUNTED = Object.keys(SITE.sizes).filter((path) => path.startsWith("engine/") && !path.endsWith(".js"));
const total = COUNTED.reduce((sum, path) => sum + SITE.sizes[path], 0);
const plainFetch = fetch.bind(globalThis);
let loaded = 0;

// Files are kept from here, since on a first visit the service worker is not running yet.
async function fetchToKeep(url) {
  const response = await plainFetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  const copy = response.clone();
  globalThis.caches
    ?.open(CACHE)
    .then(async (cache) => ((await cache.match(url)) ? copy.body.cancel() : cache.put(url, copy)))
    .catch(() => {}); // Storage may be full or refused, which costs only the offline use.
  return response;
}

async function fetchCounting(url) {
  const response = await fetchToKeep(url);
  const counter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      postMessage({ type: "progress", loaded: Math.min(loaded, total), total });
      stream.enqueue(chunk);
    },
  });
  // WebAssembly is compiled as it arrives only with this type, which not every host gives.
  const headers = response.url.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
  return new Response(response.body.pipeThrough(counter), { headers });
}

const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

async function start() {
  const weights = COUNTED.find((path) => path.endsWith(".weights")).replace("engine/", "");
  // Pyodide has no hook for progress, and it waits for ever on a file that fails.
  const broken = new Promise((_, reject) => {
    globalThis.fetch = (url) => {
      const response = fetchCounting(url);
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
  return carrier;
}

const started = start();
const fail = (error) => postMessage({ type: "failed", error: String(error) });
started.then(() => postMessage({ type: "ready" }), fail);

async function reply(request) {
  const carrier = await started;
  const line = JSON.stringify(request);
  let text = carrier.reply_to(line);
  while (text.endsWith(".weights")) {
    const fetched = fetchToKeep(new URL(text, ENGINE)).then(bytesOf);
    carrier.add_weights(text, await fetched.catch(() => new Uint8Array()));
    text = carrier.reply_to(line);
  }
  postMessage({ type: "reply", reply: { id: request.id, ...JSON.parse(text) } });
}

self.onmessage = ({ data }) => reply(data).catch(fail);
