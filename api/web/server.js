// The public API, as this tab uses it.

export class Refusal extends Error {
  // `isFinal` if the same request would be refused again.
  constructor({ code, detail }, isFinal = false) {
    super(detail);
    Object.assign(this, { code, isFinal });
  }
}

const FINAL_STATUSES = [400, 404, 409, 413, 422];

// A password in the page's address is the token. `fetch` refuses an address that holds one.
let token = new URL(document.URL).password.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
export const pageAddress = location.origin + location.pathname;
const addressOf = (path) => new URL(path, pageAddress).href;

export function useToken(typed) {
  if (/[^ -~]/.test(typed.trim())) throw wrongToken();
  token = typed.trim();
}

const wrongToken = () =>
  new Refusal({ code: "unauthorized", detail: "That token is wrong, or the server's has changed. Enter it again." });

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

let waiting = new AbortController();

// Gives up on every request that is under way.
export function stopWaiting() {
  waiting.abort();
  waiting = new AbortController();
}

function send(path, request) {
  return fetch(addressOf(path), { ...request, signal: waiting.signal }).catch(() => {
    throw new Refusal({ code: "unreachable", detail: "The server did not answer. Try again." });
  });
}

export async function needsToken() {
  return !token && (await send("health")).headers.has("WWW-Authenticate");
}

// Session -> where the server last said that its episode is. It refuses a step if that is no longer so.
const positions = new Map();

export async function call(method, path, { body, session, key } = {}) {
  const headers = {};
  if (token) headers["X-Panchayat-Token"] = token;
  if (session) headers["X-Session-Id"] = session;
  if (path.endsWith("/step") && positions.get(session)) headers["X-Episode-Position"] = positions.get(session);
  if (key) headers["Idempotency-Key"] = key;
  const response = await send(path, { method, headers, body: JSON.stringify(body), keepalive: method === "DELETE" });
  if (response.status === 204) return null;
  if (response.status === 401) throw wrongToken();
  const reply = await response.json().catch(() => null);
  if (response.ok && session) positions.set(session, response.headers.get("X-Episode-Position"));
  if (response.ok && reply) return reply;
  if (reply?.code) throw new Refusal(reply, FINAL_STATUSES.includes(response.status));
  throw new Refusal({ code: "bad_reply", detail: `The server answered with status ${response.status}. Try again.` });
}

const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// A system limits the length of a program's argument, but not that of the shell's own `printf`.
const LONGEST_ARGUMENT = 20_000;

export function curl(path, { body, session, quiet }) {
  const data = shellQuoted(JSON.stringify(body));
  const isPiped = data.length > LONGEST_ARGUMENT;
  return [
    isPiped && `printf %s ${data} |`,
    `curl -s ${quiet ? "-o /dev/null " : ""}${shellQuoted(addressOf(path))}`,
    token && '-H "X-Panchayat-Token: $PANCHAYAT_API_TOKEN"',
    `-H 'X-Session-Id: ${session}'`,
    `-d ${isPiped ? "@-" : data}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
