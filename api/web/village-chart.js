// At the end: need against what each family got, beside the best plan.

import { bar, card, html, svg } from "./dom.js";

const [WIDTH, LEFT, RIGHT, TOP, PLOT, STRIP] = [380, 66, 14, 12, 150, 24];
const NEED_TICKS = [0, 0.25, 0.5, 0.75, 1];
const percent = (share) => `${Math.round(100 * share)}%`;

export function outcome(families, breakdown) {
  const columns = breakdown.families;
  const names = new Map(families.map(({ id, name }) => [id, name]));
  const any = (scheme) => [...columns[scheme], ...columns[`best_${scheme}`]].some(Boolean);
  const strips = [["pm_awas", "Houses"], ["ration_upgrade", "Upgrades"]].filter(([scheme]) => any(scheme));
  const mostDays = Math.max(26, ...columns.mgnrega, ...columns.best_mgnrega);
  const panel = (title, prefix) =>
    html("figure", {}, html("figcaption", {}, title), plot(title, prefix, columns, names, strips, mostDays));
  return card(
    "Who got what",
    html("div", { class: "pair" }, panel("This plan", ""), panel("The best plan", "best_")),
    html(
      "p",
      { class: "muted" },
      `Each dot is a family${columns.is_anomaly.includes(true) ? ", and each cross a fraud" : ""}. `,
      `This plan missed ${percent(breakdown.exclusion_error)} of the families that the best plan serves, `,
      `and ${percent(breakdown.inclusion_error)} of those it chose are outside the best plan.`,
    ),
    breakdown.months && byMonth(breakdown.months),
  );
}

function byMonth({ month: months, mgnrega: given, best_mgnrega: best }) {
  const most = Math.max(1, ...given, ...best);
  const panel = (title, days) =>
    html(
      "figure",
      {},
      html("figcaption", {}, title),
      months.map((month, place) =>
        html("p", { class: "part month" }, html("span", {}, month), bar(days[place] / most), days[place]),
      ),
    );
  return html("div", { class: "pair" }, panel("Days by month", given), panel("In the best plan", best));
}

function plot(title, prefix, columns, names, strips, mostDays) {
  const x = (need) => LEFT + need * (WIDTH - LEFT - RIGHT);
  const y = (days) => TOP + PLOT * (1 - days / mostDays);
  const stripY = (row) => TOP + PLOT + STRIP * (row + 1);
  const bottom = stripY(strips.length);
  const level = (height, label) => [
    svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: height, y2: height, class: "grid" }),
    svg("text", { x: LEFT - 8, y: height + 4, "text-anchor": "end" }, label),
  ];
  const mark = (place, height, got) => {
    const [id, need] = [columns.id[place], columns.true_need[place]];
    const tip = svg("title", {}, `${id} ${names.get(id)}: need ${need.toFixed(2)}, ${got}`);
    return columns.is_anomaly[place]
      ? svg("path", { d: `M${x(need) - 4} ${height - 4}l8 8m0 -8l-8 8`, class: "cross" }, tip)
      : svg("circle", { cx: x(need), cy: height, r: 4, class: height === y(0) ? "dot none" : "dot" }, tip);
  };
  const days = columns[`${prefix}mgnrega`];
  const fraudsOnTop = [...days.keys()].sort((a, b) => columns.is_anomaly[a] - columns.is_anomaly[b]);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${bottom + 24}`, class: "chart", role: "img", "aria-label": `${title}: awards by need` },
    [0, Math.round(mostDays / 2), mostDays].map((days) => level(y(days), `${days} days`)),
    strips.map(([, label], row) => level(stripY(row), label)),
    NEED_TICKS.map((need) => svg("text", { x: x(need), y: bottom, "text-anchor": "middle" }, need)),
    svg("text", { x: x(0.5), y: bottom + 18, "text-anchor": "middle" }, "True need"),
    fraudsOnTop.map((place) => mark(place, y(days[place]), `${days[place]} days`)),
    strips.map(([scheme], row) =>
      columns[prefix + scheme].map((got, place) => got > 0 && mark(place, stripY(row), "served")),
    ),
  );
}
