// At the end: what was right, wrong and missed, and why.

import { card, chip, html, inWords, words } from "./dom.js";

const TONES = { wrong: "bad", missed: "warn", right: "good" };
const shown = (value) => (Array.isArray(value) ? value.join(", ") || "none" : String(value ?? "nothing"));

function lines(outcomes, nameOf, reasonOf) {
  const listed = Object.keys(TONES).flatMap((outcome) =>
    Object.entries(outcomes).filter(([, line]) => line.outcome === outcome),
  );
  const item = ([id, line]) =>
    html(
      "li",
      {},
      chip(line.outcome, TONES[line.outcome]),
      html("div", {}, html("b", {}, nameOf(id)), " ", html("span", { class: "muted" }, reasonOf(line))),
    );
  return html("ul", { class: "verdicts" }, listed.map(item));
}

function schemeReason({ reason, facts }) {
  const known = Object.entries(facts).map(([name, value]) => `${name} is ${shown(value)}`);
  const decided = reason.startsWith("Fails") ? ` In fact ${known.join(" and ")}.` : "";
  return inWords(reason + decided);
}

export function review(seen, { schemes, documents, profile, circular }) {
  const changed = Object.entries(circular ?? {}).map(([id, condition]) =>
    html("p", { class: "notice" }, `A circular changed ${seen.available_schemes[id]}: ${inWords(condition)}.`),
  );
  const factReason = ({ outcome, submitted, truth }) =>
    outcome === "right" ? shown(truth) : `is ${shown(truth)}; the profile had ${shown(submitted)}`;
  return card(
    "What was right, and what was missed",
    changed,
    html("h4", {}, "Schemes"),
    lines(schemes, (id) => seen.available_schemes[id], schemeReason),
    html("h4", {}, "Papers"),
    lines(documents, (id) => words(seen.available_documents[id]), (line) => line.reason),
    html("h4", {}, "The profile"),
    lines(profile, words, factReason),
  );
}
