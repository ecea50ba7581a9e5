// The grants' board: a calendar to fill, over the grants and the papers that each still lacks.

import { button, card, chip, fill, html, keepingFocus, lazyFoldable, move } from "./dom.js";
import { complain, markMoves } from "./feedback.js";
import { calendar, comparison } from "./grants-calendar.js";
import { Forecast, isGrant, labelOf, lastOpenDay, plannedOn, weekdayOf } from "./grants-rules.js";
import { boardHeading } from "./panels.js";
import { count, rupees } from "./wording.js";

export { withNames } from "./grants-rules.js";
export const TITLE = "Grants";
export const PITCH = "Plan the last days of the year, so that no grant lapses.";

const BRIEF =
  "Choose a day, then press the papers and claims for it: a green edge marks those that can be done. " +
  "A day is spent in one town. Sending costs a step, and a day that is sent can't be taken back.";

// A grant with more requirements than this has them folded away.
const MOST_REQUIREMENTS_SHOWN = 2;

export function board(context) {
  const { frame, live, draft, view } = context;
  const seen = frame.observation;
  const [days, lists] = [html("div"), html("div", { class: "stack" })];
  const editor = html("div", { class: "card editor" });
  const redraw = () => {
    const forecast = new Forecast(seen, draft);
    const day = live ? Math.max(view.day ?? 1, seen.today) : null;
    const choose = (chosen) => {
      view.day = chosen;
      redraw();
    };
    const plan = (names) => {
      draft.set(`day ${day}`, "errands", names.length ? names : undefined);
      redraw();
    };
    const planned = plannedOn(day, draft);
    const add = (name) => {
      const isFull = planned.length === seen.errands_a_day;
      complain(isFull && `Day ${day} is full. Take an errand out, or choose another day.`);
      if (!isFull) plan([...planned, name]);
    };
    const desk = { forecast, day, planned, choose, plan, add, view };
    keepingFocus(() => {
      if (!frame.done) fill(days, calendar(forecast, day, choose));
      if (live) fill(editor, dayEditor(desk), sendButtons(forecast, context.act));
      fill(lists, grantLists(desk, frame.done));
    });
    markMoves();
  };
  redraw();
  const title = frame.done ? "The year is closed" : `Day ${seen.today} of ${seen.total_days}`;
  return [
    frame.done && comparison(seen, frame.grade.breakdown),
    html("div", { class: "card" }, boardHeading(title, BRIEF, context), !frame.done && days),
    live && editor,
    lists,
  ];
}

function dayEditor({ forecast, day, planned, choose, plan, add }) {
  const { seen, errands } = forecast;
  const entry = forecast.calendar[day - 1];
  const line = ({ name, refusal }, place) => {
    const label = labelOf(errands.get(name));
    const takeOut = () => plan(planned.toSpliced(place, 1));
    const named = { "aria-label": `Take out ${label}`, "data-key": `take out ${name}` };
    const remove = button("Take out", takeOut, { class: "small", "data-once": true, ...named });
    return html("li", {}, html("span", {}, label, " ", refusal && html("span", { class: "penalty" }, refusal)), remove);
  };
  const possible = [...errands.values()].filter((errand) => !forecast.refusal(errand, day));
  const group = ([town, inTown]) =>
    html("optgroup", { label: town }, inTown.map((errand) => html("option", { value: errand.name }, labelOf(errand))));
  // A button adds the choice, because arrow keys change a closed list at every press.
  const choices = html(
    "select",
    { "aria-label": "Errands that can be done", "data-key": "errands" },
    [...Map.groupBy(possible, ({ town }) => town)].map(group),
  );
  const turn = (label, to) =>
    button(label, () => choose(to), { class: "small", disabled: to < seen.today || to > seen.total_days });
  const addChoice = button("Add", () => add(choices.value), { "data-once": true });
  const places = chip(`${planned.length} of ${count(seen.errands_a_day, "errand")}`);
  const canAdd = planned.length < seen.errands_a_day && possible.length > 0;
  return [
    html(
      "div",
      { class: "heading" },
      html("h3", {}, [`Day ${day}`, weekdayOf(day), entry.town].filter(Boolean).join(", "), places),
      html("div", { class: "controls" }, turn("Earlier", day - 1), turn("Later", day + 1)),
    ),
    planned.length > 0 && html("ol", { id: "planned", "aria-live": "polite" }, entry.errands.map(line)),
    canAdd && html("div", { class: "controls adding" }, choices, addChoice),
  ];
}

function sendButtons(forecast, act) {
  const [{ today }, last] = [forecast.seen, forecast.lastPlannedDay];
  const send = (label, lastDay, finalize, properties) =>
    move(label, () => act(...forecast.moveTo(lastDay, finalize)), properties);
  return html(
    "div",
    { class: "controls" },
    send(`Send day ${today}`, today, false, { class: "primary", "data-key": "send today" }),
    last > today && send(`Send days ${today} to ${last}`, last, false),
    send("Send and finish", last, true),
  );
}

function grantLists(desk, isOver) {
  const { seen } = desk.forecast;
  const standing = (grant) =>
    grant.name in seen.claimed_on ? "claimed" : isOver || lastOpenDay(grant, seen) < seen.today ? "lapsed" : "open";
  const { open = [], claimed = [], lapsed = [] } = Object.groupBy(seen.grants, standing);
  const cards = (errands, at = desk) =>
    html("div", { class: "errands" }, errands.map((errand) => errandCard(errand, at)));
  const receipt = ({ name, title }) => chip(`${title}, day ${seen.claimed_on[name]}`, "good");
  const closed = { ...desk, day: null };
  const papers = lazyFoldable(desk.view, "papers", "Every paper, and what it needs", () => cards(seen.papers));
  return [
    open.length > 0 && card(`Still to claim: ${worth(open)}`, cards(open)),
    lapsed.length > 0 && card(`Lapsed: ${worth(lapsed)}`, cards(lapsed, closed)),
    claimed.length > 0 && card(`Claimed: ${worth(claimed)}`, html("p", {}, claimed.map(receipt))),
    !isOver && html("div", { class: "card" }, papers),
  ];
}

const worth = (grants) =>
  `${count(grants.length, "grant")}, ${rupees(grants.reduce((sum, { value }) => sum + value, 0))}`;

const counterOf = ({ town, open_on: weekdays, wait }) =>
  `${town} · ${weekdays.join(" ")}${wait ? ` · ready in ${count(wait, "day")}` : ""}`;

function errandCard(errand, desk) {
  const { forecast } = desk;
  const due = lastOpenDay(errand, forecast.seen);
  const heldOf = (papers) => papers.find((name) => forecast.inHandFrom.get(name) <= due);
  const requirement = (papers) => {
    const held = heldOf(papers);
    if (held) {
      const { title } = forecast.errands.get(held);
      return html("p", {}, chip(`${title}, from day ${forecast.inHandFrom.get(held)}`, "good"));
    }
    const choices = papers.map((name) => errandButton(forecast.errands.get(name), errand, desk));
    return html("div", { class: "lacks" }, html("small", {}, papers.length > 1 ? "Lacks one of" : "Lacks"), choices);
  };
  const { requires } = errand;
  const requirements = () => requires.map(requirement);
  const standing = `${requires.filter(heldOf).length} of ${requires.length} requirements met`;
  const claimedOn = forecast.claimedOn.get(errand.name);
  const facts = isGrant(errand)
    ? [chip(rupees(errand.value)), chip(`Last open day ${due}, ${weekdayOf(due)}`, "warn")]
    : chip(errand.office);
  return html(
    "article",
    { class: "grant", "data-name": errand.name },
    errandButton(errand, errand, desk),
    html("p", {}, facts, claimedOn && chip(`Planned for day ${claimedOn}`, "good")),
    requires.length > MOST_REQUIREMENTS_SHOWN
      ? lazyFoldable(desk.view, errand.name, standing, requirements)
      : requirements(),
  );
}

// Adds the errand to the chosen day. It stands out if it can be done there, in time for its card's `owner`.
function errandButton(errand, owner, { forecast, day, add }) {
  const refusal = day && forecast.refusal(errand, day);
  const comes = forecast.inHandFrom.get(errand.name) ?? (day && !refusal ? day + errand.wait : 0);
  // On its own card, what it lacks is listed below.
  const isNeeded = errand !== owner;
  const isLate = isNeeded && comes > lastOpenDay(owner, forecast.seen);
  const lacks = isNeeded && forecast.lacking(errand, Infinity);
  const label = [
    labelOf(errand),
    html("small", {}, counterOf(errand)),
    Boolean(lacks) && html("small", {}, `First needs: ${lacks}`),
    isLate && html("small", { class: "late" }, `Too late: in hand from day ${comes}`),
  ];
  const state = { class: day && !refusal && !isLate && "possible", title: refusal, disabled: !day };
  return button(label, () => add(errand.name), { ...state, "data-once": true, "data-key": `${owner.name} ${errand.name}` });
}
