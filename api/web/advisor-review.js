// At the end: each scheme, paper and fact beside the right answer.

import { asTyped, nameOf, withNames } from "./advisor-rules.js";
import { card, chip, html } from "./dom.js";
import { capitalised, inWords, words } from "./wording.js";

const TONES = { wrong: "bad", missed: "warn", right: "good", rightly_left_out: "good" };

function lines(title, outcomes, labelOf, noteOf) {
  const listed = Object.keys(TONES).flatMap((outcome) =>
    Object.entries(outcomes).filter(([, line]) => line.outcome === outcome),
  );
  const item = ([id, line]) =>
    html(
      "li",
      {},
      chip(inWords(line.outcome), TONES[line.outcome]),
      html("div", {}, html("b", {}, labelOf(id)), " ", html("span", { class: "muted" }, noteOf(line))),
    );
  return listed.length > 0 && [html("h4", {}, title), html("ul", { class: "verdicts" }, listed.map(item))];
}

export function review(seen, { schemes, documents, profile, circular }) {
  const label = (id) => capitalised(nameOf(id, seen));
  const reason = (line) => withNames(line.reason, seen);
  const one = (value) => nameOf(value, seen) ?? inWords(asTyped(value));
  const shown = (value) => (Array.isArray(value) ? value.map(one).join(", ") || "none" : one(value ?? "nothing"));
  const fact = ({ outcome, submitted, truth }) =>
    outcome === "right" ? shown(truth) : `is ${shown(truth)}; the profile had ${shown(submitted)}`;
  const changed = Object.entries(circular ?? {}).map(([id, condition]) =>
    html("p", { class: "notice" }, `A circular changed ${label(id)}: ${withNames(condition, seen)}.`),
  );
  // Most of the book is rightly left out. Only the schemes that were read are worth a line.
  const weighed = Object.entries(schemes).filter(([, { outcome, read }]) => read || outcome !== "rightly_left_out");
  return card(
    "What was right, and what was missed",
    changed,
    lines("Schemes", Object.fromEntries(weighed), label, reason),
    lines("Papers", documents, label, reason),
    lines("The profile", profile, words, fact),
  );
}
