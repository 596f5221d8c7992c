// Runs calls on the page's Host, over a localStorage of limited size. Bytes go in and out as hex.

async function askHost({ files, calls }) {
  const { Host } = modules["files.js"];
  const { SavedGames } = modules["saved-games.js"];
  let room = Infinity;
  const stored = Object.create({
    getItem(key) {
      return this[key] ?? null;
    },
    setItem(key, text) {
      if (text.length > room) throw new DOMException("", "QuotaExceededError");
      this[key] = text;
    },
    removeItem(key) {
      delete this[key];
    },
  });
  Object.defineProperty(globalThis, "localStorage", {
    configurable: true,
    get() {
      if (room === "refused") throw new DOMException("", "SecurityError");
      return stored;
    },
  });
  const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

  let host;
  const troubles = [];
  const answers = [];
  for (const [method, ...values] of calls) {
    if (method === "room") {
      room = values[0];
    } else if (method === "open") {
      const saved = new SavedGames(values[0], values[1] ?? null, null, (text) => troubles.push(text));
      host = await Host.open(files, saved);
    } else if (method === "store") {
      stored[values[0]] = values[1];
    } else if (method === "stored") {
      answers.push({ ...stored });
    } else if (method === "write") {
      const bytes = fromHex(values[2]);
      answers.push(host.write(values[0], values[1], bytes));
      bytes.fill(0xee); // The machine's memory goes on changing.
    } else {
      const answer = host[method](...values);
      if (method === "files") answer.sort();
      answers.push(answer instanceof Uint8Array ? toHex(answer) : answer);
    }
  }
  return { answers, troubles };
}
