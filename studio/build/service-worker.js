// Answers the Studio's requests from a cache that holds one whole build.
//
// A new build waits until no tab uses the old one, as is the browser's way, so a tab never gets
// files of both. offline.js puts VERSION and FILES, the hash for each path, ahead of this text.

/* global VERSION, FILES, self, caches, registration, clients */

// Caches belong to the host, which may have other Studios on it.
const OURS = `retrovm-studio ${registration.scope} `;
const CACHE = OURS + VERSION;
const HASHES = new Map(Object.entries(FILES).map(([path, hash]) => [new URL(path, registration.scope).href, hash]));

/** With the hash in the key, a file that has not changed is found in the last build's cache. */
function keyOf(url) {
  return `${url}?${HASHES.get(url)}`;
}

/** The page has just loaded the large files, so the browser's own cache is asked first. */
async function download(url) {
  const integrity = HASHES.get(url);
  const response = await fetch(url, { integrity, cache: "force-cache" }).catch(() =>
    fetch(url, { integrity, cache: "reload" }),
  );
  // Some hosts redirect index.html, and a browser refuses a page that is marked as redirected.
  return new Response(response.body, { headers: response.headers });
}

/** If one file is missing or is from another build, this fails, and a later visit tries again. */
async function storeAll() {
  const cache = await caches.open(CACHE);
  const store = async (url) => cache.put(keyOf(url), (await caches.match(keyOf(url))) ?? (await download(url)));
  await Promise.all([...HASHES.keys()].map(store));
}

async function takeOver() {
  // The tab of the first visit began without this worker, and may lose its network too.
  await clients.claim();
  if (registration.installing || registration.waiting) return; // One of the caches is a newer build's.
  for (const name of await caches.keys()) {
    if (name.startsWith(OURS) && name !== CACHE) await caches.delete(name);
  }
}

async function answer(request, url) {
  return (await caches.match(keyOf(url), { cacheName: CACHE })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(storeAll()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && HASHES.has(url)) event.respondWith(answer(event.request, url));
});
