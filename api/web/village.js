// The village's board: budget meters over a table of families.

import { bar, button, chip, fill, html, toggle, words } from "./dom.js";
import { boardHeading, news } from "./panels.js";
import { outcome } from "./village-chart.js";

export const TITLE = "Village";
export const PITCH = "Share a scarce welfare budget by need, and pay no fraud.";

const LISTS = [
  { resource: "pm_awas_slots", field: "pm_awas_allocation", unit: "Houses", label: "House" },
  { resource: "ration_upgrades", field: "ration_upgrade_allocation", unit: "Upgrades", label: "Upgrade" },
  { resource: "field_visits", field: "verify", unit: "Field visits", label: "Visit" },
];
const CARDS = ["none", "white", "yellow", "pink"];
const rupees = (amount) => `₹${amount.toLocaleString("en-IN")}`;

export function board({ task, frame, first, live, draft, act }) {
  const seen = frame.observation;
  const blank = () => ({ days: new Map(), ...Object.fromEntries(LISTS.map((list) => [list.field, new Set()])) });
  draft.plan ??= blank();
  draft.order ??= { column: 1, sign: -1 };
  const plan = live ? draft.plan : blank();
  const meters = html("div", { class: "meters" });
  const drawMeters = () => fill(meters, budgets(seen, first.observation, plan));
  drawMeters();

  const send = (finalize) => () => {
    const action = plan.days.size ? { mgnrega_allocation: Object.fromEntries(plan.days) } : {};
    for (const { field } of LISTS) if (plan[field].size) action[field] = [...plan[field]];
    act(finalize ? { ...action, finalize } : action, () => delete draft.plan);
  };
  const brief = `${seen.district} district, ${seen.month}. ${task.description}`;
  const notes = news(frame, first);
  return [
    frame.done && outcome(seen.families, frame.grade.breakdown),
    html(
      "div",
      { class: "card" },
      boardHeading(seen.village_name, brief, frame, first),
      notes.length > 0 && html("p", { class: "notice lines" }, notes.join("\n")),
      seen.shocks?.length > 0 && html("p", {}, seen.shocks.map(shockChip)),
      live && meters,
      familyTable(columns(seen, live ? plan : null, drawMeters), seen.families, draft.order),
      live &&
        html(
          "div",
          { class: "controls" },
          button("Send and finish", send(true), { class: "primary" }),
          button("Send this step", send(false)),
        ),
    ),
  ];
}

function shockChip({ kind, family_id: family, first_month: from, last_month: to }) {
  return chip(`${words(kind)}${family ? ` in ${family}` : ""}: ${from} to ${to}`, "warn");
}

function budgets(seen, atFirst, plan) {
  const days = [...plan.days.values()].reduce((sum, days) => sum + days, 0);
  const planned = [
    ["mgnrega_days", "Work days", days],
    ...LISTS.map(({ resource, unit, field }) => [resource, unit, plan[field].size]),
  ];
  return planned
    .filter(([resource]) => atFirst.available_resources[resource])
    .map(([resource, unit, used]) => {
      const left = seen.available_resources[resource];
      const over = used > left;
      const figure = left ? `${used} of ${left}${over ? `, ${used - left} over` : ""}` : "none left";
      return html(
        "p",
        { class: over && "over" },
        html("span", {}, unit),
        html("output", {}, figure),
        bar(left ? used / left : 1, over ? "bad" : left ? "" : "spent"),
      );
    });
}

// Each column has a `cell`, and a `by` if the table can be sorted on it.
function columns(seen, plan, changed) {
  const figure = (label, by, format = String) => ({ label, by, cell: (f) => format(by(f)), kind: "figure" });
  const shown = [
    { label: "Family", by: (family) => family.id, cell: familyCell, kind: "family" },
    { label: "Need", by: (family) => family.need_score, cell: needCell, kind: "need" },
    figure("Income", (family) => family.monthly_income, rupees),
    figure("Size", (family) => family.dependents),
    figure("Acres", (family) => family.land_acres),
    figure("Debt", (family) => family.debt_amount, rupees),
    figure("Card", (family) => CARDS.indexOf(family.current_ration_card), (place) => CARDS[place]),
    figure("Worked", (family) => family.past_mgnrega_days_this_year),
  ];
  // An audit hides need, and has the registers' records in its place.
  if (seen.families[0].records) {
    const hits = recordHits(seen.families);
    const evidence = (family) => [
      hits(family).map((hit) => html("p", { class: "record" }, hit)),
      family.field_visit && finding(family.field_visit),
    ];
    shown[0].cell = (family) => [familyCell(family), evidence(family)];
    shown[1] = figure("Flags", (family) => hits(family).length, (count) => count || "none");
  }
  if (!plan) return shown;
  if (seen.available_resources.mgnrega_days) {
    shown.push({ label: "Days", kind: "input", cell: (family) => daysInput(family, plan.days, changed) });
  }
  for (const { resource, field, label } of LISTS) {
    const cell = ({ id }) => toggle(plan[field], id, `${label} for ${id}`, changed);
    if (seen.available_resources[resource]) shown.push({ label, cell, kind: "input" });
  }
  return shown;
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

const needCell = ({ need_score: need }) => [need.toFixed(2), bar(need, "warm")];

function daysInput({ id }, days, changed) {
  const oninput = ({ target }) => {
    if (target.valueAsNumber) days.set(id, target.valueAsNumber);
    else days.delete(id);
    changed();
  };
  const properties = { type: "number", min: 0, max: 26, placeholder: 0, value: days.get(id) };
  return html("input", { ...properties, "aria-label": `Days for ${id}`, oninput });
}

function familyTable(shown, families, order) {
  const rows = new Map(
    families.map((family) => [
      family,
      html(
        "tr",
        { class: family.is_anomaly && "fraud" },
        shown.map(({ label, cell, kind }) => html("td", { class: kind, "data-label": label }, cell(family))),
      ),
    ]),
  );
  const body = html("tbody");
  const headings = shown.map(({ label, by, kind }, column) => {
    const resort = () => {
      Object.assign(order, { column, sign: order.column === column ? -order.sign : kind === "family" ? 1 : -1 });
      sort();
    };
    return html("th", { scope: "col", class: kind }, by ? button(label, resort) : label);
  });

  function sort() {
    const { by } = shown[order.column];
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[order.column].setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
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
