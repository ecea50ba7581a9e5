// What the village's board knows of the rules: what a plan would waste, and what sending it ends.

import { stepsLeft } from "./panels.js";
import { count, few, listed } from "./wording.js";

const MONTHLY_DAY_LIMIT = 26;
const CARDS = ["none", "white", "yellow", "pink"];

export const cardsOf = (seen) => seen.ration_cards ?? CARDS;
export const isYear = (seen) => "shocks" in seen;

export const dayLimit = (family, seen) =>
  Math.max(0, Math.min(MONTHLY_DAY_LIMIT, seen.annual_day_cap - family.past_mgnrega_days_this_year));

// `field` is the action's, and the draft's group. `barred` says why a family can't take one.
export const WORK = {
  name: "mgnrega",
  field: "mgnrega_allocation",
  resource: "mgnrega_days",
  units: "Work days",
  label: "Days",
};
const HOUSES = {
  name: "pm_awas",
  field: "pm_awas_allocation",
  resource: "pm_awas_slots",
  units: "Houses",
  label: "House",
  barred: (family) => family.has_house && "has one",
};
const UPGRADES = {
  name: "ration_upgrade",
  field: "ration_upgrade_allocation",
  resource: "ration_upgrades",
  units: "Upgrades",
  label: "Upgrade",
  barred: (family, seen) => family.current_ration_card === cardsOf(seen).at(-1) && "top card",
};
export const VISITS = {
  field: "verify",
  resource: "field_visits",
  units: "Field visits",
  label: "Visit",
  barred: (family) => family.field_visit && "visited",
};
export const SCHEMES = [WORK, HOUSES, UPGRADES];

export const budgetsIn = (seen) => [...SCHEMES, VISITS].filter(({ resource }) => seen.available_resources[resource]);

export const isWhole = (typed) => /^\d{1,6}$/.test(typed);

// Family id -> units, for a budget. Days that aren't a whole number count as none.
function awards(draft, budget) {
  const units = (entry) => (budget !== WORK ? 1 : isWhole(entry) ? Number(entry) : 0);
  const entries = draft.entries(budget.field).map(([id, entry]) => [id, units(entry)]);
  return new Map(entries.filter(([, units]) => units));
}

export const planned = (draft, budget) => [...awards(draft, budget).values()].reduce((sum, units) => sum + units, 0);

export const unitsOf = (budgets) => listed(budgets.map(({ units }) => units.toLowerCase()));

// The action for the draft, with what `act` should be told of it.
export function moveFrom(draft, seen, finalize) {
  const open = budgetsIn(seen);
  const used = open.filter((budget) => planned(draft, budget));
  const entry = (budget) => (budget === WORK ? Object.fromEntries(awards(draft, WORK)) : draft.keys(budget.field));
  const action = Object.fromEntries(used.map((budget) => [budget.field, entry(budget)]));
  const excess = (budget) => planned(draft, budget) > seen.available_resources[budget.resource];
  const figures = (budget) => `${planned(draft, budget)} of ${seen.available_resources[budget.resource]}`;
  const unread = open.includes(WORK) ? draft.entries(WORK.field).filter(([, typed]) => !isWhole(typed)) : [];
  const stops = [
    unread.length > 0 && `Days are a whole number, 0 or more. Check ${few(unread.map(([id]) => id))}.`,
    open.includes(VISITS) && excess(VISITS) && `You have ticked ${figures(VISITS)} field visits.`,
    !used.length && !unread.length && !finalize && !isYear(seen) && "Nothing is filled in yet.",
  ];
  const ends = finalize || stepsLeft(seen) === 1;
  const schemes = used.filter((budget) => budget !== VISITS);
  // A year's budgets stay open until its end. Any other closes with its first awards.
  const closing = isYear(seen) ? (ends ? open : []) : schemes;
  const warnings = [
    ...used.filter(excess).map((budget) => `${budget.units} are over budget, at ${figures(budget)}. That is penalised.`),
    ...used.map((budget) => waste(awards(draft, budget), budget, seen)),
    ...doubtful(schemes.flatMap((budget) => [...awards(draft, budget).keys()]), draft.keys(VISITS.field), seen),
    ...closing.map((budget) => unspent(draft, budget, seen)),
    ...(ends ? forfeits(seen, open, used) : []),
  ];
  return [finalize ? { ...action, finalize } : action, { uses: open.map(({ field }) => field), stops, warnings }];
}

const room = (family, budget, seen) => (budget === WORK ? dayLimit(family, seen) : budget.barred(family, seen) ? 0 : 1);
const isKnownFraud = (family) => Boolean(family.field_visit?.is_anomaly);
const idsWhere = (seen, holds) => seen.families.filter(holds).map(({ id }) => id);

function waste(given, budget, seen) {
  const ids = idsWhere(seen, (family) => given.get(family.id) > room(family, budget, seen));
  const lost = budget === WORK ? "Days past a family's limit are lost" : `${budget.units} would be wasted`;
  return ids.length > 0 && `${lost}: ${few(ids)}.`;
}

// Awards to families that a visit has shown to be frauds, or is about to check.
function doubtful(paid, toVisit, seen) {
  const frauds = idsWhere(seen, (family) => isKnownFraud(family) && paid.includes(family.id));
  const unchecked = toVisit.filter((id) => paid.includes(id));
  return [
    frauds.length > 0 && `This pays a family that a visit showed to be a fraud: ${few(frauds)}. That is penalised.`,
    unchecked.length > 0 && `This pays before you know what the visit finds: ${few(unchecked)}.`,
  ];
}

// What is left of a budget that closes, if any family could still take some.
function unspent(draft, budget, seen) {
  const [given, whole] = [awards(draft, budget), seen.available_resources[budget.resource]];
  const left = whole - planned(draft, budget);
  const takers = idsWhere(seen, (family) => !isKnownFraud(family) && room(family, budget, seen) > (given.get(family.id) ?? 0));
  const units = budget.units.toLowerCase();
  return left > 0 && takers.length > 0 && `This closes ${units} with ${left} of ${whole} unspent. They can't be given later.`;
}

// What ending the episode now would leave undone.
function forfeits(seen, open, used) {
  if (isYear(seen)) {
    const months = stepsLeft(seen) - 1;
    return [months > 0 && `This ends the year in ${seen.month}, and gives up ${count(months, "more month")}.`];
  }
  const untouched = open.filter((budget) => budget !== VISITS && !used.includes(budget));
  return [
    untouched.length > 0 && `This ends the episode with no ${unitsOf(untouched)} given.`,
    used.includes(VISITS) && "You won't be able to act on what these visits find.",
  ];
}
