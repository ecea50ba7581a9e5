// The office's map. Rooms stand on a ring and corridors bend inward, so none runs behind a third.

import { html, svg } from "./dom.js";

const waysOut = ({ doors, notices }) => [...doors, ...notices.flatMap(({ leads_to: room }) => room ?? [])];

export function map(seen, here, nameOf, walk) {
  const entered = new Map(seen.departments.map((room) => [room.id, waysOut(room)]));
  const ids = [...new Set([...entered].flat(2))];
  const at = (id) => {
    const turn = (2 * Math.PI * ids.indexOf(id)) / ids.length;
    return [50 + 34 * Math.sin(turn), 50 - 41 * Math.cos(turn)];
  };
  const ways = [...entered].flatMap(([from, rooms]) => rooms.map((to) => [from, to]));
  // The corridors from this room come last, to be drawn on top.
  ways.sort(([a], [b]) => (a === here.id) - (b === here.id));
  // Whether a door opens from the other side too shows only once that room is entered.
  const isOneWay = ([from, to]) => entered.has(to) && !entered.get(to).includes(from);
  const oneWay = ways.filter(isOneWay).map(([from, to]) => `${nameOf(from)} to ${nameOf(to)}`);
  const room = (id) => {
    const [x, y] = at(id);
    const style = { left: `${x}%`, top: `${y}%` };
    const kind = `room ${id === here.id ? "here" : entered.has(id) ? "" : "unseen-room"}`;
    return here.doors.includes(id) ? walk(id, { class: kind, style }) : html("span", { class: kind, style }, nameOf(id));
  };
  return html(
    "figure",
    {},
    html(
      "div",
      { class: "map", style: { height: `${Math.max(240, 52 * ids.length)}px` } },
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
        ways.map((way) => corridor(...way.map(at), way[0] === here.id, isOneWay(way))),
      ),
      ids.map(room),
    ),
    html(
      "figcaption",
      { class: "muted" },
      "Choose a neighbouring room to walk there. Dashed rooms are not yet entered. ",
      oneWay.length > 0 && html("span", { id: "one-way" }, `An arrow is a one-way door: ${oneWay.join("; ")}.`),
    ),
  );
}

function corridor([x1, y1], [x2, y2], isOpen, isOneWay) {
  const [bendX, bendY] = [40 + (x1 + x2) / 10, 40 + (y1 + y2) / 10];
  // Half way along, the curve runs parallel to the line between its ends.
  const middle = `translate(${(x1 + 2 * bendX + x2) / 4} ${(y1 + 2 * bendY + y2) / 4})`;
  const heading = `rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
  return svg(
    "g",
    { class: isOpen && "open" },
    svg("path", { d: `M${x1} ${y1}Q${bendX} ${bendY} ${x2} ${y2}` }),
    isOneWay && svg("polygon", { points: "-2,-1.8 2.5,0 -2,1.8", transform: `${middle} ${heading}` }),
  );
}
