// Building elements. Strings only ever become text nodes, so markup in data stays text.

function build(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const shown = (child) => child !== false && child !== null && child !== undefined;
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(shown)) element.append(child);
  return element;
}

export const html = (tag, properties = {}, ...children) =>
  build(document.createElement(tag), properties, children);

export const svg = (tag, properties = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

// `data-key` lets focus return to the same control after the page is drawn again.
export const button = (label, onclick, properties = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...properties }, label);

export const chip = (text, tone = "") => html("span", { class: `chip ${tone}` }, text);

export const card = (title, ...children) =>
  html("section", { class: "card" }, html("h3", {}, title), children);

export const bar = (share, tone = "") =>
  html(
    "span",
    { class: `bar ${tone}`, "aria-hidden": "true" },
    html("span", { style: { width: `${100 * Math.max(0, Math.min(1, share))}%` } }),
  );

// A checkbox that keeps `item` in or out of the set `chosen`.
export function toggle(chosen, item, label, changed) {
  const onchange = (event) => {
    if (event.target.checked) chosen.add(item);
    else chosen.delete(item);
    changed?.();
  };
  const checked = chosen.has(item);
  return html("input", { type: "checkbox", checked, value: item, "aria-label": label, onchange });
}

const ACRONYMS = /\b(apl|bpl|epfo|esic|kcc|lpg|noc|nps|obc|pan|pmjay|sc|st)\b/g;

export const inWords = (text) =>
  text.replaceAll("_", " ").replace(ACRONYMS, (acronym) => acronym.toUpperCase());

export function words(name) {
  const spaced = inWords(name);
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
