// The advisor's board: the story, the profile form, scheme cards and the checklist.

import { review } from "./advisor-review.js";
import { button, card, chip, fill, html, inWords, toggle, words } from "./dom.js";
import { boardHeading } from "./panels.js";

export const TITLE = "Scheme advisor";
export const PITCH = "Hear a citizen's story, and find the schemes that are due.";

const [MAX_QUESTIONS, MAX_READINGS] = [3, 4];

export function board({ frame, first, live, draft, act }) {
  const seen = frame.observation;
  draft.edits ??= new Map();
  for (const name of ["questions", "readings", "schemes", "documents"]) draft[name] ??= new Set();
  const brief = "Fill in the profile, read the likely schemes, then advise on schemes and papers.";
  const heading = html("div", { class: "card" }, boardHeading("A citizen at the desk", brief, frame, first));
  const story = html(
    "div",
    { class: "card story", tabindex: 0, role: "group", "aria-label": "The citizen's words" },
    Object.entries(seen.answers).map(([field, answer]) =>
      html("p", { class: "notice" }, html("b", {}, `${words(field)}? `), answer),
    ),
    html("blockquote", { class: "lines" }, seen.citizen_context),
  );
  if (frame.done) return [review(seen, frame.grade.breakdown), heading, story];

  const checklist = html("div", { class: "checklist" });
  const drawChecklist = () => fill(checklist, papers(seen, draft));
  drawChecklist();
  const advise = () =>
    act({
      action_type: "request_documents",
      schemes: [...draft.schemes],
      document_request: [...draft.documents],
    });
  return [
    heading,
    story,
    html(
      "fieldset",
      { disabled: !live },
      profileForm(seen, draft, act),
      schemeCards(seen, draft, act, drawChecklist),
      card(
        "3. Papers that the citizen must still get",
        checklist,
        html("div", { class: "controls" }, button("Give the advice", advise, { class: "primary" })),
      ),
    ),
  ];
}

// A button that sends the ticked items, and can't be pressed with none or too many.
function sendTicked(label, ticked, most, act, action) {
  const element = button(label, () => act(action([...ticked]), () => ticked.clear()));
  const update = () => {
    fill(element, `${label} (${ticked.size} of up to ${most})`);
    element.disabled = !ticked.size || ticked.size > most;
  };
  update();
  return { element, update };
}

function profileForm(seen, draft, act) {
  const ask = sendTicked("Ask the citizen", draft.questions, MAX_QUESTIONS, act, (fields) => ({
    action_type: "ask_citizen",
    fields,
  }));
  const row = (field) => {
    const saved = seen.submitted_profile[field.name] ?? null;
    const value = draft.edits.has(field.name) ? draft.edits.get(field.name) : saved;
    const label = words(field.name);
    return html(
      "div",
      { class: `field ${field.type}` },
      html(
        "div",
        { class: "heading" },
        html("label", { for: `field-${field.name}` }, label),
        html("label", { class: "tick" }, toggle(draft.questions, field.name, `Ask: ${label}`, ask.update), "ask"),
      ),
      control(field, value, seen, (edited) => draft.edits.set(field.name, edited)),
      html("small", { class: "muted" }, field.type !== "choice_list" && field.description),
    );
  };
  const isMain = (field) => field.default === null || field.values.length > 12;
  const fields = (wanted) => html("div", { class: "form" }, seen.profile_fields.filter(wanted).map(row));
  const save = () =>
    act({ action_type: "submit_profile", profile: Object.fromEntries(draft.edits) }, () => draft.edits.clear());
  const ontoggle = ({ target }) => (draft.showsAll = target.open);
  return card(
    "1. The profile",
    fields((field) => isMain(field) && field.type !== "choice_list"),
    fields((field) => isMain(field) && field.type === "choice_list"),
    html(
      "details",
      { open: draft.showsAll, ontoggle },
      html("summary", {}, "Facts that have their usual value unless the story says otherwise"),
      fields((field) => !isMain(field)),
    ),
    html("div", { class: "controls" }, button("Save the profile", save, { class: "primary" }), ask.element),
  );
}

function control({ name, type, values, default: usual }, value, seen, edit) {
  const id = `field-${name}`;
  if (type === "choice_list") {
    const chosen = new Set(value);
    const nameOf = (item) => seen.available_schemes[item] ?? seen.available_documents[item] ?? words(item);
    const tick = (item) =>
      html(
        "label",
        { class: "tick" },
        toggle(chosen, item, `${words(name)}: ${nameOf(item)}`, () => edit([...chosen])),
        nameOf(item),
      );
    return html("div", { class: "ticks" }, values.map(tick));
  }
  // The server reads what people type, such as "1.2 lakh", so text goes as it is.
  const oninput = ({ target }) => edit(target.value.trim() || null);
  const text = (item) => (item === true ? "yes" : item === false ? "no" : String(item ?? ""));
  const unset = usual === null ? "Not known" : `Usually ${text(usual) || "none"}`;
  if (type !== "choice" && type !== "boolean") {
    return html("input", { id, value: text(value), placeholder: unset, oninput });
  }
  const option = (item) => html("option", { value: item, selected: item === text(value) }, words(item));
  const choices = type === "boolean" ? ["yes", "no"] : values;
  return html("select", { id, oninput }, html("option", { value: "" }, unset), choices.map(option));
}

function schemeCards(seen, draft, act, adviceChanged) {
  const read = sendTicked("Read the rules", draft.readings, MAX_READINGS, act, (ids) => ({
    action_type: "query_scheme",
    scheme_ids: ids,
  }));
  const rank = ([id]) => seen.suggested_schemes.includes(id);
  const isRead = ([id]) => id in seen.scheme_details;
  const schemes = Object.entries(seen.available_schemes).sort((a, b) => rank(b) - rank(a));
  const schemeCard = ([id, name]) => {
    const details = seen.scheme_details[id];
    return html(
      "article",
      { class: details ? "scheme read" : "scheme" },
      html("h4", {}, name, seen.suggested_schemes.includes(id) && chip("shortlisted", "warn")),
      details && [
        html("p", {}, details.benefit),
        html("ul", {}, details.rule.map((line) => html("li", {}, inWords(line)))),
        details.circular && html("p", { class: "penalty" }, `By local circular: ${inWords(details.circular)}`),
      ],
      html(
        "div",
        { class: "controls" },
        !details && html("label", { class: "tick" }, toggle(draft.readings, id, `Read ${name}`, read.update), "read"),
        html("label", { class: "tick" }, toggle(draft.schemes, id, `Advise ${name}`, adviceChanged), "advise"),
      ),
    );
  };
  return card(
    "2. The schemes",
    html("div", { class: "read-schemes" }, schemes.filter(isRead).map(schemeCard)),
    html("div", { class: "schemes" }, schemes.filter((scheme) => !isRead(scheme)).map(schemeCard)),
    html("div", { class: "controls" }, read.element),
  );
}

function papers(seen, draft) {
  const needed = new Set([...draft.schemes].flatMap((id) => seen.scheme_details[id]?.documents ?? []));
  const held = seen.submitted_profile.documents_held ?? [];
  return Object.entries(seen.available_documents).map(([id, name]) =>
    html(
      "label",
      { class: "tick" },
      toggle(draft.documents, id, `Request ${name}`),
      html("span", {}, name, held.includes(id) ? chip("held", "good") : needed.has(id) && chip("needed", "warn")),
    ),
  );
}
