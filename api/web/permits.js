// The permit office's board: a map, the clerk's counter and the papers in hand.

import { button, card, chip, html, svg, words } from "./dom.js";
import { boardHeading } from "./panels.js";

export const TITLE = "Permit office";
export const PITCH = "Get a permit out of a maze of clerks, papers and circles.";

export function board({ frame, first, live, draft, act }) {
  const seen = frame.observation;
  const here = seen.departments.find(({ id }) => id === seen.current_department);
  const nameOf = (id) => seen.departments.find((found) => found.id === id)?.name ?? words(id);
  const move = (action, label, properties) =>
    button(label, () => act({ action }), { "data-action": action, disabled: !live, ...properties });
  const doHere = (action) => move(action, words(action), { "data-focus": true });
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
    html("ul", { class: "notices" }, here.notices.map((notice) => noticeItem(notice, seen, doHere))),
  );
  const ontoggle = ({ target }) => (draft.showsAll = target.open);
  const elsewhere = seen.departments
    .filter((found) => found !== here)
    .map(({ name, notices }) => {
      const posted = notices.filter((notice) => notice.gives || notice.reply);
      const items = posted.map((notice) => noticeItem(notice, seen, words));
      return html("div", {}, html("h4", {}, name), html("ul", { class: "notices" }, items));
    });
  return [
    frame.done && routes(frame.grade.breakdown, nameOf),
    html(
      "div",
      { class: "card" },
      boardHeading(words(seen.permit), `${seen.goal} Every move costs a step, so listen to the clerks.`, frame, first),
      html(
        "p",
        { id: "papers" },
        html("b", {}, "Papers in hand: "),
        seen.inventory.length ? seen.inventory.map(paper) : "none yet",
      ),
      html("div", { class: "pair" }, counter, map(seen, here, nameOf, move)),
      elsewhere.length > 0 &&
        html(
          "details",
          { open: draft.showsAll, ontoggle },
          html("summary", {}, "Notices read in other rooms"),
          html("div", { class: "pair" }, elsewhere),
        ),
    ),
  ];
}

function noticeItem({ action, requires = [], gives = [], keeps = [], valid_for = {}, reply }, seen, title) {
  const need = (group) =>
    chip(group.map(words).join(" or "), group.some((name) => seen.inventory.includes(name)) ? "good" : "bad");
  const gift = (name) => chip(words(name) + (valid_for[name] ? `, for ${valid_for[name]} steps` : ""));
  const line = (label, items) => items.length > 0 && html("p", {}, `${label} `, items);
  return html(
    "li",
    {},
    title(action),
    line("Needs", requires.map(need)),
    line("Keeps", keeps.map((name) => chip(words(name), "warn"))),
    line("Gives", gives.map(gift)),
    reply && reply !== seen.clerk_says && html("p", { class: "muted" }, `“${reply}”`),
  );
}

// Departments stand on a ring and corridors bend inward, so that none runs behind a third room.
function map(seen, here, nameOf, move) {
  const ids = [...new Set(seen.departments.flatMap(({ id, doors }) => [id, ...doors]))];
  const at = (id) => {
    const turn = (2 * Math.PI * ids.indexOf(id)) / ids.length;
    return [50 + 34 * Math.sin(turn), 50 - 41 * Math.cos(turn)];
  };
  const corridors = seen.departments.flatMap(({ id, doors }) =>
    doors.map((door) => {
      const [[x1, y1], [x2, y2]] = [at(id), at(door)];
      const [bendX, bendY] = [40 + (x1 + x2) / 10, 40 + (y1 + y2) / 10];
      return svg("path", { d: `M${x1} ${y1}Q${bendX} ${bendY} ${x2} ${y2}`, class: id === here.id && "open" });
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
