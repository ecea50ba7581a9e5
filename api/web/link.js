// A case's reset parameters as the part of a link after the #, and back.

export function seedFrom(text) {
  if (/^\s*\d+\s*$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new Error(`A seed is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}.`);
}

// The options for which the page has no control.
export const ownOptions = ({ options }) =>
  Object.fromEntries(Object.entries(options ?? {}).filter(([name]) => name !== "level" && name !== "language"));

// The options go in order of name, so that a case has only one link.
export function hashOf({ task_id: task, task_version: version, seed, split, seal_id: seal, options }) {
  const query = new URLSearchParams({ task, seed, split, version });
  if (seal) query.set("seal_id", seal);
  const named = Object.entries(options ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  if (named.length) query.set("options", JSON.stringify(Object.fromEntries(named)));
  return `#${query}`;
}

export function caseOf(hash) {
  const query = new URLSearchParams(hash.slice(1));
  const version = query.get("version") ?? undefined;
  if (version !== undefined && !/^\d+$/.test(version)) throw new Error("The version in this link is not a number.");
  return {
    task_id: query.get("task") ?? undefined,
    task_version: version && Number(version),
    seed: seedFrom(query.get("seed") ?? "0"),
    split: query.get("split") ?? "train",
    seal_id: query.get("seal_id") ?? undefined,
    options: query.has("options") ? optionsFrom(query.get("options")) : undefined,
  };
}

function optionsFrom(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("The options in this link are not JSON. It may have been cut short.");
  }
}
