// The permit office's board: a map, the clerk's counter and the papers in hand.

import { button, card, chip, html, svg, words } from "./dom.js";
import { boardHeading } from "./panels.js";

export const TITLE = "Permit office";
export const PITCH = "Get a permit out of a maze of clerks, papers and circles.";

export function board({ frame, first, live, act }) {
  const seen = frame.observation;
  const here = seen.departments.find(({ id }) => id === seen.current_department);
  const nameOf = (id) => seen.departments.find((found) => found.id === id)?.name ?? words(id);
  const move = (action, label, properties) =>
    button(label, () => act({ action }), { "data-action": action, disabled: !live, ...properties });
  const paper = (name) => {
    const steps = seen.expires_in[name];
    return chip(words(name) + (steps ? `, ${steps} steps left` : ""), steps ? "warn" : "good");
  };
  const counter = html(
    "div",
    {},
    html("h3", {}, here.name),
    html("blockquote", { id: "clerk", "aria-live": "polite" }, seen.clerk_says || here.clerk),
    seen.hint && html("p", { class: "notice" }, seen.hint),
    html("ul", { class: "notices" }, here.notices.map((notice) => noticeItem(notice, seen, move))),
  );
  return [
    frame.done && routes(frame.grade.breakdown, nameOf),
    html(
      "div",
      { class: "card" },
      boardHeading(words(seen.permit), seen.goal, frame, first),
      html(
        "p",
        { id: "papers" },
        html("b", {}, "Papers in hand: "),
        seen.inventory.length ? seen.inventory.map(paper) : "none yet",
      ),
      html("div", { class: "pair" }, counter, map(seen, here, nameOf, move)),
    ),
  ];
}

function noticeItem({ action, requires = [], gives = [], keeps = [], valid_for = {}, reply }, seen, move) {
  const need = (group) =>
    chip(group.map(words).join(" or "), group.some((name) => seen.inventory.includes(name)) ? "good" : "bad");
  const gift = (name) => chip(words(name) + (valid_for[name] ? `, for ${valid_for[name]} steps` : ""));
  const line = (label, items) => items.length > 0 && html("p", {}, `${label} `, items);
  return html(
    "li",
    {},
    move(action, words(action), { "data-focus": true }),
    line("Needs", requires.map(need)),
    line("Keeps", keeps.map((name) => chip(words(name), "warn"))),
    line("Gives", gives.map(gift)),
    reply && reply !== seen.clerk_says && html("p", { class: "muted" }, `“${reply}”`),
  );
}

// Departments stand on a ring, so that no corridor runs behind a third one.
function map(seen, here, nameOf, move) {
  const ids = [...new Set(seen.departments.flatMap(({ id, doors }) => [id, ...doors]))];
  const at = (id) => {
    const turn = (2 * Math.PI * ids.indexOf(id)) / ids.length;
    return [50 + 34 * Math.sin(turn), 50 - 41 * Math.cos(turn)];
  };
  const corridors = seen.departments.flatMap(({ id, doors }) =>
    doors.map((door) => {
      const [[x1, y1], [x2, y2]] = [at(id), at(door)];
      return svg("line", { x1, y1, x2, y2, class: id === here.id && "open" });
    }),
  );
  const room = (id) => {
    const [x, y] = at(id);
    const style = { left: `${x}%`, top: `${y}%` };
    const entered = seen.departments.some((found) => found.id === id);
    const kind = `room ${id === here.id ? "here" : entered ? "" : "unseen-room"}`;
    return here.doors.includes(id)
      ? move(`go_to_${id}`, nameOf(id), { class: kind, style, "aria-label": `Go to ${nameOf(id)}`, "data-focus": true })
      : html("span", { class: kind, style }, nameOf(id));
  };
  return html(
    "figure",
    {},
    html(
      "div",
      { class: "map", style: { height: `${Math.max(240, 52 * ids.length)}px` } },
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, corridors),
      ids.map(room),
    ),
    html("figcaption", { class: "muted" }, "Choose a neighbouring room to walk there. Dashed rooms are not yet entered."),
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
    html("div", {}, html("h4", {}, `${title}: ${steps.length} steps`), html("ol", {}, steps.map(step)));
  return card(
    "The route",
    html("div", { class: "pair", id: "routes" }, list("This route", route), list("The shortest", shortest)),
  );
}
