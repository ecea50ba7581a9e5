// What the advisor's board knows of the rules: the limits, and what a move would leave uncounted.

import { stepsLeft } from "./panels.js";
import { count, few, inWords } from "./wording.js";

export const [MAX_QUESTIONS, MAX_READINGS] = [3, 4];

export const asTyped = (value) => (value === true ? "yes" : value === false ? "no" : String(value ?? ""));

export const nameOf = (id, seen) => seen.available_schemes[id] ?? seen.available_documents[id];

// A rule or an error, with the names of schemes and fields in place of their ids.
export const withNames = (text, seen) =>
  inWords(text.replace(/\b[A-Z]+(_[A-Z]+)+\b/g, (id) => seen.available_schemes[id] ?? id));

function unsaved(draft, seen) {
  const comparable = (value) => asTyped(Array.isArray(value) ? value.toSorted() : value);
  const saved = seen.submitted_profile;
  return draft.entries("profile").filter(([name, value]) => comparable(value) !== comparable(saved[name]));
}

const lastStep = (seen) =>
  stepsLeft(seen) === 1 && "This is your last step. The episode will end with no advice given.";

// Each move is an action, with what `act` should be told of it.

export function saving(draft, seen) {
  const changes = unsaved(draft, seen);
  const unchanged = "Nothing in the profile has changed.";
  // Only the server knows what it can read, such as "1.2 lakh", so the move is tried there first.
  const vet = ({ error, submitted_profile: profile }) => {
    if (error) return withNames(error.replace(/ Any other entries were saved\.$/, ""), seen);
    return JSON.stringify(profile) === JSON.stringify(seen.submitted_profile) && unchanged;
  };
  return [
    { action_type: "submit_profile", profile: Object.fromEntries(changes) },
    { uses: ["profile"], stops: [!changes.length && unchanged], warnings: [lastStep(seen)], vet },
  ];
}

export const asking = (draft, seen) => [
  { action_type: "ask_citizen", fields: draft.keys("questions") },
  { uses: ["questions"], warnings: [lastStep(seen)] },
];

export const reading = (draft, seen) => [
  { action_type: "query_scheme", scheme_ids: draft.keys("readings") },
  { uses: ["readings"], warnings: [lastStep(seen)] },
];

export function advising(draft, seen) {
  const changes = unsaved(draft, seen).length;
  const { documents_held: held = [], ...facts } = seen.submitted_profile;
  const needless = draft.keys("documents").filter((id) => held.includes(id)).map((id) => nameOf(id, seen));
  const warnings = [
    !changes && !Object.keys(facts).length && "No profile is saved, and it counts toward the score.",
    needless.length > 0 && `The profile says that the citizen already holds: ${few(needless)}.`,
    changes > 0 && `The profile has ${count(changes, "unsaved entry", "unsaved entries")}. Only what is saved counts.`,
    !draft.keys("schemes").length && "No scheme is ticked, so you would advise none.",
  ];
  return [
    { action_type: "request_documents", schemes: draft.keys("schemes"), document_request: draft.keys("documents") },
    { uses: ["schemes", "documents"], warnings },
  ];
}
