// The village's board: budget meters over a table of families.

import { bar, chip, fill, html, move } from "./dom.js";
import { boardHeading, descriptionOf, news, stepsLeft } from "./panels.js";
import { outcome } from "./village-chart.js";
import { budgetsIn, isYear, moveFrom, planned, unitsOf, VISITS } from "./village-rules.js";
import { familyTable } from "./village-table.js";
import { words } from "./wording.js";

export const TITLE = "Village";
export const PITCH = "Share a scarce welfare budget by need, and pay no fraud.";

export function board(context) {
  const { frames, frame, live, draft } = context;
  const seen = frame.observation;
  const meters = html("div", { class: "meters" });
  const drawMeters = () => fill(meters, budgetsIn(frames[0].observation).map((budget) => meter(budget, seen, draft)));
  drawMeters();
  // At the end the board shows the whole episode, which a note on the last step would seem to deny.
  const notes = frame.done ? [] : news(frames);
  return [
    frame.done && outcome(seen.families, frame.grade.breakdown),
    html(
      "div",
      { class: "card" },
      boardHeading(seen.village_name, `${seen.district} district, ${seen.month}. ${descriptionOf(context) ?? job(frames)}`, context),
      notes.length > 0 && html("p", { class: "notice lines", "data-news": true }, notes.join("\n")),
      seen.shocks?.length > 0 && html("p", {}, seen.shocks.map(shockChip)),
      live && meters,
      familyTable(context, drawMeters),
      live && sendButtons(context),
    ),
  ];
}

function job([{ observation: atFirst }]) {
  const budgets = budgetsIn(atFirst);
  const schemes = unitsOf(budgets.filter((budget) => budget !== VISITS));
  const how = budgets.includes(VISITS) ? ", with field visits to check claims" : "";
  return `Share ${schemes} by need${how}. The full rules say whether any family is a fraud.`;
}

function sendButtons({ frame: { observation: seen }, draft, act }) {
  const send = (label, finalize, isMain) =>
    move(label, () => act(...moveFrom(draft, seen, finalize)), { class: isMain && "primary" });
  const open = budgetsIn(seen);
  const canGive = open.some((budget) => budget !== VISITS);
  const goesOn = isYear(seen) || (canGive && open.includes(VISITS) && stepsLeft(seen) > 1);
  const buttons = [send("Send and finish", true, !goesOn), send("Send this step", false, goesOn)];
  const closing = canGive
    ? "Sending costs a step, and closes each scheme that you have given anything under."
    : "Every scheme is decided. Finish to see the score.";
  return [
    html("div", { class: "controls sending" }, goesOn ? buttons.reverse() : buttons),
    html("p", { class: "muted" }, isYear(seen) ? `A step is a month: sending closes ${seen.month}.` : closing),
  ];
}

function shockChip({ kind, family_id: family, first_month: from, last_month: to }) {
  return chip(`${words(kind)}${family ? ` in ${family}` : ""}: ${from} to ${to}`, "warn");
}

function meter(budget, seen, draft) {
  const left = seen.available_resources[budget.resource];
  const used = left && planned(draft, budget);
  const over = used > left;
  const figure = left ? `${used} of ${left}${over ? `, ${used - left} over` : ""}` : "none left";
  return html(
    "p",
    { class: over && "over" },
    html("span", {}, budget.units),
    html("output", {}, figure),
    bar(left ? used / left : 1, over ? "bad" : left ? "" : "spent"),
  );
}
