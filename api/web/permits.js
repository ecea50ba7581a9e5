// The permit office's board: a map, the clerk's counter and the papers in hand.

import { card, chip, foldable, html, move } from "./dom.js";
import { boardHeading } from "./panels.js";
import { map } from "./permits-map.js";
import { count, inWords, words } from "./wording.js";

export { inWords as withNames };
export const TITLE = "Permit office";
export const PITCH = "Get a permit out of a maze of clerks, papers and circles.";

export function board(context) {
  const { frames, frame, live, view, act } = context;
  const seen = frame.observation;
  const here = seen.departments.find(({ id }) => id === seen.current_department);
  const nameOf = (id) => seen.departments.find((found) => found.id === id)?.name ?? words(id);
  const actionButton = (action, label, properties) =>
    move(label, () => act({ action }), { "data-action": action, "data-focus": true, disabled: !live, ...properties });
  const doHere = (action) => actionButton(action, words(action));
  const walk = (id, properties) =>
    actionButton(`go_to_${id}`, nameOf(id), { "aria-label": `Go to ${nameOf(id)}`, ...properties });
  const paper = (name) => {
    const steps = seen.expires_in[name];
    return chip(words(name) + (steps ? `, ${count(steps, "step")} left` : ""), steps ? "warn" : "good");
  };
  const notices = (posted, title) =>
    html("ul", { class: "notices" }, posted.map((notice) => noticeItem(notice, seen, title, nameOf)));
  const counter = html(
    "div",
    {},
    html("h3", {}, here.name),
    html("blockquote", { id: "clerk", "aria-live": "polite", "data-news": true }, seen.clerk_says || here.clerk),
    seen.hint && html("p", { class: "notice" }, inWords(seen.hint)),
    notices(here.notices, doHere),
  );
  const elsewhere = seen.departments
    .filter((found) => found !== here && found.notices.length)
    .map((found) => html("div", {}, html("h4", {}, found.name), notices(found.notices, words)));
  const brief = `${seen.goal} Every action and every walk costs a step, even one that is refused.`;
  return [
    frame.done && routes(frame.grade.breakdown, nameOf),
    html(
      "div",
      { class: "card" },
      boardHeading(words(seen.permit), brief, context),
      html(
        "p",
        { id: "papers" },
        html("b", {}, "Papers in hand: "),
        seen.inventory.length ? seen.inventory.map(paper) : "none yet",
      ),
      html("div", { class: "pair" }, counter, map(seen, here, nameOf, walk)),
      elsewhere.length > 0 && foldable(view, "Notices read in other rooms", html("div", { class: "pair" }, elsewhere)),
    ),
    frames.length > 1 && tips(frames, nameOf),
  ];
}

// Everything that was said, once, the latest first.
function tips(frames, nameOf) {
  const places = new Map();
  for (const { observation: seen } of frames) {
    for (const said of [seen.clerk_says, seen.hint]) {
      if (said && !places.has(said)) places.set(said, seen.current_department);
    }
  }
  const line = ([said, place]) => html("li", {}, html("b", {}, `${nameOf(place)}: `), inWords(said));
  return card("What the clerks have said", html("ul", { id: "tips", tabindex: 0 }, [...places].reverse().map(line)));
}

function noticeItem(notice, seen, title, nameOf) {
  const { action, requires = [], gives = [], keeps = [], valid_for: lifetimes = {}, leads_to: room, reply } = notice;
  const need = (group) =>
    chip(group.map(words).join(" or "), group.some((name) => seen.inventory.includes(name)) ? "good" : "bad");
  const gift = (name) => chip(words(name) + (lifetimes[name] ? `, for ${count(lifetimes[name], "step")}` : ""));
  const line = (label, items) => items.length > 0 && html("p", {}, `${label} `, items);
  return html(
    "li",
    {},
    title(action),
    line("Needs", requires.map(need)),
    line("Keeps", keeps.map((name) => chip(words(name), "warn"))),
    line("Gives", gives.map(gift)),
    room && line("Leads to", [chip(nameOf(room))]),
    reply && reply !== seen.clerk_says && html("p", { class: "muted" }, `“${reply}”`),
  );
}

function routes({ route, shortest_route: shortest }, nameOf) {
  const step = ({ action, leads_to: door, refused, repeated }) =>
    html(
      "li",
      { class: door && "muted" },
      door ? `Walk to ${nameOf(door)}` : words(action ?? "an unreadable reply"),
      refused && chip("refused", "bad"),
      repeated && chip("repeated", "warn"),
    );
  const list = (title, steps) =>
    html("div", {}, html("h4", {}, `${title}: ${count(steps.length, "step")}`), html("ol", {}, steps.map(step)));
  return card(
    "The route",
    html("div", { class: "pair", id: "routes" }, list("This route", route), list("The shortest", shortest)),
  );
}
