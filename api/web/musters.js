// The musters' board: the registers to browse, lines to mark, visits, and at the end each ring's story.

import { button, card, checkbox, chip, fill, foldable, html, keepingFocus, lazyFoldable, move } from "./dom.js";
import { markMoves } from "./feedback.js";
import { register, table } from "./musters-register.js";
import { boardHeading } from "./panels.js";
import { capitalised, count, few, rupees, words } from "./wording.js";

export const TITLE = "Musters";
export const PITCH = "Audit the registers, and find the wages drawn for no work.";

const BRIEF =
  "Tick the muster lines whose wages were drawn for work that was never done. Could the person have been " +
  "there? Was the work still open? Who got the money? The other registers can tell. " +
  "Press a heading to sort, or an underlined number to see its lines. Browsing costs no step.";

const LINES = "muster_lines";
// A press on one of these shows the muster lines that have it.
const FOLLOWED = new Set(["card_id", "worker_id", "work_id", "muster_id", "paid_to"]);
// A query has room for so many ids.
const MOST_LISTED = 400;

// Each line with what a reader would otherwise look up in four other registers.
function linesSource({ detail }) {
  if (!detail) {
    return `SELECT line_id, name, age, hamlet, card_id, week_start, wage
      FROM ${LINES} JOIN workers USING (worker_id) JOIN job_cards USING (card_id)`;
  }
  return `SELECT line_id, name, age, c.hamlet, card_id, l.week_start, attendance, wage, work_id,
      k.hamlet AS site, w.account AS own_account, p.account AS paid_to, muster_id, worker_id
      ${detail > 1 ? ", row_no, mark, demand_no, entered_at, entered_by" : ""}
    FROM ${LINES} l JOIN workers w USING (worker_id) JOIN job_cards c USING (card_id)
    JOIN musters USING (muster_id) JOIN works k USING (work_id) JOIN payments p USING (line_id)`;
}

const linesWhere = (seen, condition) => `SELECT * FROM (${linesSource(seen)}) WHERE ${condition}`;
const linesAmong = (seen, ids) => linesWhere(seen, `line_id IN (${ids.slice(0, MOST_LISTED)})`);

export function board(context) {
  const { frame, live, draft, view } = context;
  const seen = frame.observation;
  const rings = frame.grade?.breakdown.rings;
  const knownFalse = new Set((rings?.map(({ lines }) => lines) ?? seen.visits.map((visit) => visit.false_lines)).flat());
  const reported = new Set(seen.findings);
  const [browser, sending] = [html("div", { class: "card", id: "registers" }), html("div", { class: "controls" })];

  // The draft holds only the ticks that differ from the findings.
  const isTicked = (line) => draft.get("lines", line) ?? reported.has(line);
  const setTick = (line, ticked) => {
    draft.set("lines", line, ticked === reported.has(line) ? undefined : ticked);
    for (const box of document.querySelectorAll(`[data-line="${line}"]`)) box.checked = ticked;
    drawSending();
  };
  const show = (name, only) => {
    view.table = name;
    view.only = only;
    if (only) delete view[`table ${name} only`];
    keepingFocus(() => fill(browser, registers(context, show, looks)));
    if (only) browser.scrollIntoView({ block: "nearest" });
  };
  const looks = {
    rowClass: (record) => knownFalse.has(record.line_id) && "false",
    cell(column, value) {
      if (!Number.isInteger(value)) return null;
      if (column === "line_id") {
        const properties = { disabled: !live, "data-line": value };
        const box = checkbox(`Line ${value}`, isTicked(value), (ticked) => setTick(value, ticked), properties);
        return html("label", {}, box, String(value), knownFalse.has(value) && chip("false", "bad"));
      }
      if (!FOLLOWED.has(column) || (!seen.detail && column !== "card_id")) return null;
      const label = `Lines of ${words(column.replace("_id", "")).toLowerCase()} ${value}`;
      const follow = () => show(LINES, { label, condition: `${column} = ${value}` });
      return button(String(value), follow, { class: "follow", "aria-label": label, "data-key": label });
    },
  };
  const drawSending = () => {
    if (live) keepingFocus(() => fill(sending, sendButtons(context)));
    markMoves();
  };
  drawSending();
  fill(browser, registers(context, show, looks));
  const standing = `Reported so far: ${count(seen.findings.length, "line")}, ${rupees(seen.findings_wages)}.`;
  return [
    rings && stories(context, looks),
    html(
      "div",
      { class: "card" },
      boardHeading(frame.done ? "The audit is over" : "The social audit", !frame.done && BRIEF, context),
      html("p", { id: "findings" }, standing),
      live && sending,
    ),
    browser,
    (seen.visits.length > 0 || (live && seen.visits_left > 0)) && visits(context, show),
    (live || seen.result) && sql(context, looks),
  ];
}

function registers(context, show, looks) {
  const { frame, view } = context;
  const seen = frame.observation;
  const { table: name = LINES, only } = view;
  const { row, columns } = seen.tables.find((each) => each.name === name);
  const tab = (each) =>
    button(`${words(each.name)} (${each.rows})`, () => show(each.name), { "aria-current": each.name === name && "true" });
  const source = name === LINES ? linesWhere(seen, only?.condition ?? "1") : `SELECT * FROM ${name}`;
  const state = (view[`table ${name}${only ? " only" : ""}`] ??= {});
  const notes = columns.filter(({ meaning }) => meaning).map((column) => ` ${words(column.name)}: ${column.meaning}.`);
  return [
    html("h3", {}, "The registers"),
    html("div", { class: "controls" }, seen.tables.map(tab)),
    html("p", { class: "muted" }, `Each row is ${row}.`, notes),
    only && html("p", { class: "controls" }, chip(only.label, "warn"), button("Show all lines", () => show(LINES), { class: "small" })),
    register(context, source, state, looks),
  ];
}

function sendButtons({ draft, frame, act }) {
  const changes = draft.entries("lines");
  const lines = (wanted) => changes.filter(([, ticked]) => ticked === wanted).map(([line]) => line);
  const [report, withdraw] = [lines(true), lines(false)];
  const action = { ...(report.length && { report }), ...(withdraw.length && { withdraw }) };
  const total = frame.observation.findings.length + report.length - withdraw.length;
  const save = () => act(action, { uses: ["lines"], stops: [!changes.length && "Tick a line first."] });
  const finish = () =>
    act({ ...action, finalize: true }, { uses: ["lines"], warnings: [!total && "No line is ticked, so the score will be 0."] });
  return [
    move("Report and finish", finish, { class: "primary" }),
    move("Report and go on", save),
    html("span", { class: "muted", role: "status" }, `${count(total, "line")} ticked`),
  ];
}

function visits({ frame, live, draft, act }, show) {
  const { visits: made, visits_left: left } = frame.observation;
  const typed = () => draft.get("visit", "card") ?? "";
  const go = () =>
    act({ visit: [Number(typed())] }, { uses: ["visit"], stops: [!/^\d{1,9}$/.test(typed()) && "Type a card id first."] });
  const oninput = ({ target }) => draft.set("visit", "card", target.value.trim() || undefined);
  const outcome = ({ card_id: id, false_lines: lines }, place) => {
    const only = { label: `Lines of card ${id}`, condition: `card_id = ${id}` };
    const told = lines.length ? `${count(lines.length, "false line")}: ${lines.join(", ")}.` : "no false line.";
    const isNews = place === made.length - 1 && Boolean(frame.action?.visit);
    return html("li", { "data-news": isNews }, `Card ${id} has ${told} `, button("See its lines", () => show(LINES, only), { class: "small", "data-key": `visited ${id}` }));
  };
  return card(
    ["Visits", chip(`${left} left`)],
    made.length > 0 && html("ul", { id: "visits" }, made.map(outcome)),
    live &&
      left > 0 &&
      html(
        "div",
        { class: "controls" },
        html("label", { for: "visit-card" }, "Card id"),
        html("input", { id: "visit-card", inputmode: "numeric", value: typed(), "data-key": "visit card", oninput }),
        move("Visit this household", go),
        html("span", { class: "muted" }, "It will tell you truly which of its lines are false."),
      ),
  );
}

function sql({ frame, live, draft, view, act }, looks) {
  const { result } = frame.observation;
  const typed = () => draft.get("sql", "text") ?? (typeof frame.action?.query === "string" ? frame.action.query : "");
  const oninput = ({ target }) => draft.set("sql", "text", target.value);
  const send = (field) => () => act({ [field]: typed() }, { uses: ["sql"], stops: [!typed().trim() && "Type a query first."] });
  const properties = { class: "sql", rows: 4, spellcheck: "false", "aria-label": "A SELECT", "data-key": "sql", oninput };
  const editor = () => [
    html("textarea", { ...properties, placeholder: "SELECT * FROM deaths" }, typed()),
    html("div", { class: "controls" }, move("Run the query", send("query")), move("Report the lines it gives", send("report"))),
  ];
  return html(
    "div",
    { class: "card register" },
    live && foldable(view, "Write SQL, as a model does", editor()),
    result && [
      html("h3", { "data-news": true }, `The query gave ${count(result.rows.length, "row")}`, result.is_cut && chip("More were cut", "warn")),
      html("div", { id: "query-result" }, table(result, looks)),
    ],
  );
}

function stories(context, looks) {
  const { frame, view } = context;
  const { rings, accused } = frame.grade.breakdown;
  const rows = (key, summary, source) =>
    lazyFoldable(view, key, summary, () => register(context, source, (view[`${key} rows`] ??= {}), looks));
  const story = ({ kind, mates, people, how, trace, lines, evidence, wages, found_wages: found }) =>
    html(
      "article",
      { class: "register", "data-kind": kind },
      html(
        "h3",
        {},
        capitalised(kind),
        chip(`${rupees(found)} of ${rupees(wages)} found`, found === wages ? "good" : found ? "warn" : "bad"),
      ),
      html("p", {}, `${how} ${trace}`),
      html("p", { class: "muted" }, `${count(lines.length, "false line")}, in the name of ${few(people)}, under ${few(mates)}.`),
      rows(`evidence ${kind}`, "The rows that gave it away", evidence),
      rows(`lines ${kind}`, "Its false lines", linesAmong(frame.observation, lines)),
    );
  const wronged = ({ truth, lines, wages }) =>
    rows(`accused ${truth}`, `${count(lines.length, "true line")}, ${rupees(wages)}. ${truth}`, linesAmong(frame.observation, lines));
  return [
    html("section", { class: "card", id: "rings" }, html("h2", {}, `There ${rings.length > 1 ? "were" : "was"} ${count(rings.length, "ring")}`), rings.map(story)),
    accused.length > 0 && card("Honest people whom you accused", accused.map(wronged)),
  ];
}
