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

export const byId = (id) => document.getElementById(id);

export const html = (tag, properties = {}, ...children) =>
  build(document.createElement(tag), properties, children);

export const svg = (tag, properties = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

// `data-key` lets focus return to the same control after the page is drawn again.
export const button = (label, onclick, properties = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...properties }, label);

// A button that costs a step.
export const move = (label, onclick, properties = {}) => button(label, onclick, { "data-move": true, ...properties });

export const chip = (text, tone = "") => html("span", { class: `chip ${tone}` }, text);

export const card = (title, ...children) =>
  html("section", { class: "card" }, html("h3", {}, title), children);

export const bar = (share, tone = "") =>
  html(
    "span",
    { class: `bar ${tone}`, "aria-hidden": "true" },
    html("span", { style: { width: `${100 * Math.max(0, Math.min(1, share))}%` } }),
  );

export function checkbox(label, checked, changed, properties = {}) {
  const onchange = ({ target }) => changed(target.checked);
  return html("input", { type: "checkbox", checked, "aria-label": label, "data-key": label, onchange, ...properties });
}

// A checkbox that keeps `key` in or out of a group of the draft.
export function tick(draft, group, key, label, changed) {
  return checkbox(label, Boolean(draft.get(group, key)), (checked) => {
    draft.set(group, key, checked || undefined);
    changed?.();
  });
}

// A section that stays open or shut, under its summary in `view`, when the page is drawn again.
export function foldable(view, summary, ...children) {
  const ontoggle = ({ target }) => (view[summary] = target.open);
  return html("details", { open: view[summary], ontoggle }, html("summary", { "data-key": summary }, summary), children);
}

// The same under a key of its own, for contents so large that they are made only once it is open.
export function lazyFoldable(view, key, summary, contents) {
  const body = html("div", {}, view[key] && contents());
  const ontoggle = ({ target }) => {
    view[key] = target.open;
    if (target.open && !body.hasChildNodes()) fill(body, contents());
  };
  return html("details", { open: view[key], ontoggle }, html("summary", { "data-key": key }, summary), body);
}

export function keepingFocus(redraw) {
  const focused = document.activeElement;
  const { selectionStart, selectionEnd } = focused;
  redraw();
  if (focused.isConnected) return;
  const same = [...document.querySelectorAll("[data-key]:not(:disabled)")].find(
    (control) => control.dataset.key === focused.dataset.key,
  );
  (same ?? document.querySelector("[data-focus]:enabled") ?? byId("play")).focus({ preventScroll: true });
  if (Number.isInteger(selectionStart)) same?.setSelectionRange(selectionStart, selectionEnd);
}
