// The table of families: the register, then the boxes to fill or, at the end, what each one got.

import { bar, button, chip, fill, html, tick } from "./dom.js";
import { budgetsIn, cardsOf, dayLimit, isWhole, isYear, SCHEMES, VISITS, WORK } from "./village-rules.js";
import { rupees, words } from "./wording.js";

// Each column has a `cell`, and a `by` if the table can be sorted on it.
const figure = (label, by, format = String, kind = "figure") => ({ label, by, cell: (f) => format(by(f)), kind });
const needColumn = (label, by) => figure(label, by, (need) => [need.toFixed(2), bar(need, "warm")], "need");

export function familyTable({ frames, frame, live, draft, view }, changed) {
  const seen = frame.observation;
  const columns = registerColumns(seen);
  if (live) columns.push(...budgetsIn(seen).map((budget) => inputColumn(budget, seen, draft, changed)));
  if (frame.done) columns.push(...outcomeColumns(frame.grade.breakdown.families, frames[0].observation));
  view.order ??= { label: columns[1].label, sign: -1 };
  return sortedTable(columns, seen.families, view.order);
}

function registerColumns(seen) {
  const cards = cardsOf(seen);
  // An audit hides need, and has the registers' records in its place.
  const hits = seen.families[0].records && recordHits(seen.families);
  const evidence = (family) => [
    hits(family).map((hit) => html("p", { class: "record" }, hit)),
    family.field_visit && finding(family.field_visit),
  ];
  return [
    { label: "Family", by: ({ id }) => id, cell: (f) => [familyCell(f), hits && evidence(f)], kind: "family" },
    hits
      ? figure("Flags", (family) => hits(family).length, (count) => count || "none")
      : needColumn("Need", (family) => family.need_score),
    figure("Income", (family) => family.monthly_income, rupees, "figure money"),
    figure("Size", (family) => family.dependents),
    figure("Acres", (family) => family.land_acres),
    figure("Debt", (family) => family.debt_amount, rupees, "figure money"),
    figure("Card", (family) => cards.indexOf(family.current_ration_card), (place) => cards[place]),
    figure("Worked", (family) => family.past_mgnrega_days_this_year),
  ];
}

function finding({ is_anomaly: isFraud, need_score: need, finding }) {
  const verdict = isFraud ? "A fraud." : `Honest, with a need of ${need.toFixed(2)}.`;
  return html("p", { class: isFraud ? "record penalty" : "record cleared" }, `${verdict} ${finding}`);
}

function recordHits(families) {
  const byAccount = Map.groupBy(families, (family) => family.records.bank_account);
  return ({ id, records: { bank_account: account, ...registers } }) => {
    const sharers = byAccount.get(account).filter((other) => other.id !== id);
    return [
      ...Object.entries(registers).filter(([, hit]) => hit).map(([name, hit]) => `${words(name)}: ${hit}`),
      ...sharers.map((other) => `Shares a bank account with ${other.id}`),
    ];
  };
}

function familyCell(family) {
  return [
    html("span", { class: "muted" }, family.id),
    " ",
    html("b", {}, family.name),
    html(
      "span",
      { class: "chips" },
      family.is_anomaly && chip("fraud", "bad"),
      family.has_house === false && chip("no house", "warn"),
      family.has_sick_member && chip("sick"),
      family.is_widow_headed && chip("widow"),
      family.is_elderly_headed && chip("elderly"),
    ),
  ];
}

function inputColumn(budget, seen, draft, changed) {
  const box = (family) => {
    const barred = budget.barred(family, seen);
    if (barred && budget === VISITS) return html("small", {}, barred);
    const input = tick(draft, budget.field, family.id, `${budget.label} for ${family.id}`, changed);
    return [input, barred && html("small", { class: "barred" }, barred)];
  };
  const days = (family) => daysInput(family.id, dayLimit(family, seen), draft, changed);
  return { label: budget.label, kind: "input", cell: budget === WORK ? days : box };
}

// A text box, because a number box changes its value when the wheel turns over it.
function daysInput(id, limit, draft, changed) {
  const label = `Days for ${id}`;
  const mark = () => {
    const typed = draft.get(WORK.field, id) ?? "0";
    input.setAttribute("aria-invalid", !isWhole(typed) || Number(typed) > limit);
  };
  const oninput = () => {
    draft.set(WORK.field, id, input.value.trim() || undefined);
    mark();
    changed();
  };
  const properties = { inputmode: "numeric", placeholder: 0, value: draft.get(WORK.field, id), oninput };
  const input = html("input", { ...properties, class: "days", "aria-label": label, "data-key": label });
  mark();
  return [input, html("small", {}, `up to ${limit}`)];
}

function outcomeColumns(outcomes, atFirst) {
  const places = new Map(outcomes.id.map((id, place) => [id, place]));
  const column = (name) => (family) => outcomes[name]?.[places.get(family.id)];
  const schemeColumn = ({ name, label }) => {
    const [got, best, given] = [name, `best_${name}`, `given_${name}`].map(column);
    const shown = (units) => (name === WORK.name || units > 1 ? units : units ? "yes" : "no");
    const cell = (family) => [
      html("b", { class: family.is_anomaly && got(family) > 0 && "penalty" }, shown(got(family))),
      given(family) > got(family) && html("small", { class: "penalty" }, `${given(family) - got(family)} wasted`),
      html("small", { class: got(family) !== best(family) && "differs" }, `best: ${shown(best(family))}`),
    ];
    return { label, by: got, cell, kind: "got" };
  };
  const isHidden = atFirst.families[0].need_score === null || outcomes.is_anomaly.includes(true);
  return [
    ...(isHidden && !isYear(atFirst) ? [needColumn("True need", column("true_need"))] : []),
    ...budgetsIn(atFirst).filter((budget) => SCHEMES.includes(budget)).map(schemeColumn),
  ];
}

function sortedTable(columns, families, order) {
  const row = (family) =>
    html(
      "tr",
      { class: family.is_anomaly && "fraud" },
      columns.map(({ label, cell, kind }) => html("td", { class: kind, "data-label": label }, cell(family))),
    );
  const rows = new Map(families.map((family) => [family, row(family)]));
  const body = html("tbody");
  const headings = columns.map(({ label, by, kind }) => {
    const resort = () => {
      Object.assign(order, { label, sign: order.label === label ? -order.sign : kind === "family" ? 1 : -1 });
      sort();
    };
    return html("th", { scope: "col", class: kind }, by ? button(label, resort) : label);
  });

  function sort() {
    // The column may be one that only the last step has.
    const place = Math.max(0, columns.findIndex(({ label, by }) => by && label === order.label));
    const { by } = columns[place];
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[place].setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    const sorted = families.toSorted((a, b) => order.sign * ((by(a) > by(b)) - (by(a) < by(b))));
    fill(body, sorted.map((family) => rows.get(family)));
  }
  sort();
  return html(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Families" },
    html("table", { class: "families" }, html("thead", {}, html("tr", {}, headings)), body),
  );
}
