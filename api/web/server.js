// The public API, as this tab uses it.

export class Refusal extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

let token = "";

export function useToken(value) {
  token = value;
}

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function needsToken() {
  return (await fetch("health")).headers.has("WWW-Authenticate");
}

export async function call(method, path, { body, session, key } = {}) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (session) headers["X-Session-Id"] = session;
  if (key) headers["Idempotency-Key"] = key;
  const request = { method, headers, body: JSON.stringify(body), keepalive: method === "DELETE" };
  const response = await fetch(path, request).catch(() => {
    throw new Refusal({ code: "unreachable", detail: "The server did not answer. Try again." });
  });
  if (response.status === 204) return null;
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const detail = `The server answered with status ${response.status}. Try again.`;
  throw new Refusal(reply?.code ? reply : { code: "bad_reply", detail });
}

const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function curl(path, body) {
  return [
    `curl -s ${shellQuoted(new URL(path, location.href).href)}`,
    token && '-H "Authorization: Bearer $PANCHAYAT_API_TOKEN"',
    `-d ${shellQuoted(JSON.stringify(body))}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
