// The fields of the citizen's profile.

import { asTyped, nameOf } from "./advisor-rules.js";
import { checkbox, foldable, html, tick } from "./dom.js";
import { capitalised, words } from "./wording.js";

const LONG_LIST = 12;

export function profileFields({ frame: { observation: seen }, draft, view }, lang, questionsChanged) {
  const row = (field) => {
    const { name, type, description } = field;
    const edited = draft.get("profile", name);
    const value = edited === undefined ? seen.submitted_profile[name] : edited;
    const ask = tick(draft, "questions", name, `Ask: ${words(name)}`, questionsChanged);
    return html(
      "div",
      { class: `field ${type}` },
      html(
        "div",
        { class: "heading" },
        html("label", { for: `field-${name}` }, words(name)),
        html("label", { class: "tick" }, ask, "ask"),
      ),
      control(field, value, seen, (typed) => draft.set("profile", name, typed)),
      html(
        "div",
        {},
        html("small", { class: "muted" }, type !== "choice_list" && description),
        name in seen.answers && html("p", { class: "answer", lang }, seen.answers[name]),
      ),
    );
  };
  const grid = (fields) => fields.length > 0 && html("div", { class: "form" }, fields.map(row));
  const section = ({ default: usual, values, type }) =>
    usual !== null && values.length <= LONG_LIST ? "usual" : type === "choice_list" ? "lists" : "main";
  const { main = [], lists = [], usual = [] } = Object.groupBy(seen.profile_fields, section);
  // A short form has nothing worth folding away.
  if (seen.profile_fields.length <= LONG_LIST) return grid([...main, ...usual, ...lists]);
  return [
    grid(main),
    grid(lists),
    usual.length > 0 && foldable(view, "Facts that have their usual value unless the story says otherwise", grid(usual)),
  ];
}

function control({ name, type, values, default: usual }, value, seen, edit) {
  if (type === "choice_list") {
    const chosen = new Set(value);
    const box = (item) => {
      const label = capitalised(nameOf(item, seen) ?? words(item));
      const changed = (checked) => {
        if (checked) chosen.add(item);
        else chosen.delete(item);
        edit([...chosen]);
      };
      const input = checkbox(`${words(name)}: ${label}`, chosen.has(item), changed, { value: item });
      return html("label", { class: "tick" }, input, label);
    };
    return html("div", { class: "ticks" }, values.map(box));
  }
  const id = `field-${name}`;
  const common = { id, "data-key": id, oninput: ({ target }) => edit(target.value.trim() ? target.value : null) };
  const unset = usual === null ? "Not known" : `Usually ${asTyped(usual) || "none"}`;
  if (type !== "choice" && type !== "boolean") {
    return html("input", { ...common, value: asTyped(value), placeholder: unset });
  }
  const option = (item) => html("option", { value: item, selected: item === asTyped(value) }, words(item));
  const choices = type === "boolean" ? ["yes", "no"] : values;
  return html("select", common, html("option", { value: "" }, unset), choices.map(option));
}
