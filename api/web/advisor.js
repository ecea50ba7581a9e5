// The advisor's board: the story, the profile form, scheme cards and the checklist.

import { profileFields } from "./advisor-form.js";
import { review } from "./advisor-review.js";
import { advising, asking, MAX_QUESTIONS, MAX_READINGS, reading, saving, withNames } from "./advisor-rules.js";
import { card, checkbox, chip, fill, html, move, tick } from "./dom.js";
import { boardHeading, stepsLeft } from "./panels.js";
import { capitalised, count, words } from "./wording.js";

export { withNames };
export const TITLE = "Scheme advisor";
export const PITCH = "Hear a citizen's story, and find the schemes that are due.";

const BRIEF =
  "Fill in the profile, read the likely schemes, then advise on schemes and papers. " +
  "Saving, asking and reading cost a step each. Keep one for the advice, which ends the episode.";

export function board(context) {
  const { frame, live, draft, view, act } = context;
  const seen = frame.observation;
  const lang = String(new Intl.Locale(seen.language ?? "en"));
  const heading = html("div", { class: "card" }, boardHeading("A citizen at the desk", BRIEF, context));
  const story = html(
    "div",
    { class: "card story", tabindex: 0, role: "group", "aria-label": "The citizen's words" },
    html("blockquote", { class: "lines", lang }, seen.citizen_context),
    frame.done && answers(Object.keys(seen.answers), seen, lang),
  );
  if (frame.done) return [review(seen, frame.grade.breakdown), heading, story];

  offerPin(story, view);
  const checklist = html("div", { class: "checklist" });
  const drawChecklist = () => fill(checklist, papers(seen, draft));
  drawChecklist();
  const advise = move("Give the advice", () => act(...advising(draft, seen)), { class: "primary" });
  return [
    heading,
    story,
    html(
      "fieldset",
      { disabled: !live },
      profileCard(context, lang),
      schemesCard(context, drawChecklist),
      card("3. Papers that the citizen must still get", checklist, html("div", { class: "controls" }, advise)),
    ),
  ];
}

// A pinned story has only part of the screen. So it is pinned if it fits there whole, or if the player asks.
function offerPin(story, view) {
  const update = () => {
    if (!story.isConnected) return sizes.disconnect();
    story.classList.add("pinned");
    pin.checked = view.pinsStory ?? story.scrollHeight <= story.clientHeight;
    story.classList.toggle("pinned", pin.checked);
  };
  const pin = checkbox("Keep the story in view", false, (checked) => {
    view.pinsStory = checked;
    update();
  });
  story.prepend(html("label", { class: "tick" }, pin, "keep in view"));
  const sizes = new ResizeObserver(update);
  sizes.observe(story.querySelector("blockquote"));
}

// The keys that the last step added under this field of the observation.
function added(frames, field) {
  const [before, now] = [frames.at(-2) ?? frames[0], frames.at(-1)].map(({ observation }) => observation[field]);
  return Object.keys(now).filter((key) => !(key in before));
}

function answers(fields, seen, lang) {
  const line = (field) =>
    html("p", { class: "notice" }, html("b", {}, `${words(field)}? `), html("span", { lang }, seen.answers[field]));
  return fields.length > 0 && html("div", { class: "answers", "data-news": true }, fields.map(line));
}

const stepsNote = (seen) => html("span", { class: "muted" }, `${count(stepsLeft(seen), "step")} left`);

// A button that sends the ticked items, and can't be pressed with none or too many.
function sendTicked(label, most, draft, group, send) {
  const element = move(label, send);
  const update = () => {
    const ticked = draft.keys(group).length;
    fill(element, `${label} (${ticked} of up to ${most})`);
    element.disabled = !ticked || ticked > most;
  };
  update();
  return { element, update };
}

function profileCard(context, lang) {
  const { frames, frame: { observation: seen }, draft, act } = context;
  const ask = sendTicked("Ask the citizen", MAX_QUESTIONS, draft, "questions", () => act(...asking(draft, seen)));
  const save = move("Save the profile", () => act(...saving(draft, seen)), { class: "primary" });
  return card(
    "1. The profile",
    profileFields(context, lang, ask.update),
    html("div", { class: "controls" }, save, ask.element, stepsNote(seen)),
    answers(added(frames, "answers"), seen, lang),
  );
}

function schemesCard({ frames, frame: { observation: seen }, draft, act }, adviceChanged) {
  const read = sendTicked("Read the rules", MAX_READINGS, draft, "readings", () => act(...reading(draft, seen)));
  const isShortlisted = (id) => seen.suggested_schemes.includes(id);
  const unread = Object.keys(seen.available_schemes).filter((id) => !(id in seen.scheme_details));
  const latest = added(frames, "scheme_details");
  const earlier = Object.keys(seen.scheme_details).filter((id) => !latest.includes(id));
  const schemeCard = (id) => {
    const [name, details] = [seen.available_schemes[id], seen.scheme_details[id]];
    return html(
      "article",
      { class: details ? "scheme read" : "scheme", "data-news": id === latest[0] },
      html("h4", {}, name, isShortlisted(id) && chip("shortlisted", "warn")),
      details && [
        html("p", {}, details.benefit),
        html("ul", {}, details.rule.map((line) => html("li", {}, withNames(line, seen)))),
        circulars(details).map((line) => html("p", { class: "circular" }, withNames(line, seen))),
      ],
      html(
        "div",
        { class: "controls" },
        !details && html("label", { class: "tick" }, tick(draft, "readings", id, `Read ${name}`, read.update), "read"),
        html("label", { class: "tick" }, tick(draft, "schemes", id, `Advise ${name}`, adviceChanged), "advise"),
      ),
    );
  };
  return card(
    "2. The schemes",
    html("div", { class: "schemes" }, unread.sort((a, b) => isShortlisted(b) - isShortlisted(a)).map(schemeCard)),
    html("div", { class: "controls" }, read.element, stepsNote(seen)),
    html("div", { class: "read-schemes" }, [...latest, ...earlier].map(schemeCard)),
  );
}

// Dated circulars are listed whether or not they are in force: working that out is the task.
function circulars({ circular, circulars: dated }) {
  const line = ({ starts, ends, condition, replaces }) => {
    const change = `${condition}${replaces ? `, in place of: ${replaces}` : ", as a further condition"}`;
    return `Circular from ${starts}${ends ? ` to ${ends}` : ""}: ${condition ? change : "the published rule stands"}.`;
  };
  return circular ? [`By local circular: ${circular}`] : (dated ?? []).map(line);
}

function papers(seen, draft) {
  const needed = new Set(draft.keys("schemes").flatMap((id) => seen.scheme_details[id]?.documents ?? []));
  const held = seen.submitted_profile.documents_held ?? [];
  const note = (id) => (held.includes(id) ? chip("held", "good") : needed.has(id) && chip("needed", "warn"));
  return Object.entries(seen.available_documents).map(([id, name]) =>
    html(
      "label",
      { class: "tick" },
      tick(draft, "documents", id, `Request ${name}`),
      html("span", {}, capitalised(name), note(id)),
    ),
  );
}
