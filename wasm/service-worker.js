// Keeps the site for use offline. A new version takes over once every tab of the old one is closed, so none mixes two.
/* global SITE */

const PREFIX = `tablic ${self.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function keep() {
  const paths = ["./", "worker.js", ...SITE.first.filter((path) => path !== "index.html")];
  const cache = await caches.open(CACHE);
  const kept = new Set((await cache.keys()).map((request) => request.url));
  const requests = paths.map((path) => new Request(path, { cache: "no-cache" }));
  await cache.addAll(requests.filter((request) => !kept.has(request.url)));
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request) {
  const url = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  return (await caches.match(url, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});
