// What the grants' board knows of the rules: how the days in the draft would go if they were sent.

import { stepsLeft } from "./panels.js";
import { count, few, listed } from "./wording.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MOST_PAPERS_NAMED = 3;

export const weekdayOf = (day) => WEEKDAYS[(day - 1) % WEEKDAYS.length];
const isOpen = (errand, day) => errand.open_on.includes(weekdayOf(day));
export const isGrant = (errand) => "last_day" in errand;
export const errandsIn = (seen) => new Map([...seen.grants, ...seen.papers].map((errand) => [errand.name, errand]));
export const plannedOn = (day, draft) => draft.get(`day ${day}`, "errands") ?? [];
export const labelOf = (errand) => (isGrant(errand) ? `Claim: ${errand.title}` : errand.title);

// A grant's counter may be shut on its `last_day`. A paper can be applied for until the year's end.
export function lastOpenDay(errand, seen) {
  let day = Math.min(errand.last_day ?? Infinity, seen.total_days);
  while (day > 0 && !isOpen(errand, day)) day -= 1;
  return day;
}

export function withNames(text, seen) {
  const errands = errandsIn(seen);
  return text.replace(/\b[a-z]+(_[a-z0-9]+)+\b/g, (name) => errands.get(name)?.title ?? name);
}

const unmetOn = (day, { requires }, inHandFrom) =>
  requires.filter((papers) => !papers.some((name) => inHandFrom.get(name) <= day));

// The days played, followed by those in the draft.
export class Forecast {
  constructor(seen, draft) {
    this.seen = seen;
    this.errands = errandsIn(seen);
    this.inHandFrom = new Map(Object.entries(seen.in_hand_from));
    this.claimedOn = new Map(Object.entries(seen.claimed_on));
    this.calendar = [...seen.calendar];
    for (let day = seen.today; day <= seen.total_days; day++) this.#play(day, plannedOn(day, draft));
  }

  #play(day, names) {
    const entry = { day, town: this.errands.get(names[0])?.town ?? null, errands: [] };
    this.calendar.push(entry);
    for (const name of names) {
      const errand = this.errands.get(name);
      const refusal = this.refusal(errand, day);
      entry.errands.push({ name, refusal });
      if (refusal) continue;
      if (isGrant(errand)) this.claimedOn.set(name, day);
      else this.inHandFrom.set(name, day + errand.wait);
    }
  }

  // Why the errand couldn't be done next on that day, or null.
  refusal(errand, day) {
    const town = this.calendar[day - 1].town ?? errand.town;
    const doneOn = isGrant(errand) ? this.claimedOn.get(errand.name) : this.inHandFrom.get(errand.name) - errand.wait;
    if (doneOn <= day) return `Already done on day ${doneOn}.`;
    const due = lastOpenDay(errand, this.seen);
    if (isGrant(errand) && due < day) return `It lapses after day ${due}.`;
    if (errand.town !== town) return `It is at the ${errand.town}, and this day is spent at the ${town}.`;
    if (!isOpen(errand, day)) return `Its counter is closed on ${weekdayOf(day)}.`;
    const unmet = unmetOn(day, errand, this.inHandFrom);
    if (unmet.flat().length > MOST_PAPERS_NAMED) return `Missing: papers for ${count(unmet.length, "requirement")}.`;
    return unmet.length ? `Missing: ${this.lacking(errand, day)}.` : null;
  }

  // In words, the papers that the errand needs and that are not in hand by that day.
  lacking(errand, day) {
    return unmetOn(day, errand, this.inHandFrom)
      .map((papers) => papers.map((name) => this.errands.get(name).title).join(" or "))
      .join("; and ");
  }

  // The grants that are claimed by that day, or could be later if a day held any number of errands anywhere.
  #withinReachAfter(lastDay) {
    const { seen, errands } = this;
    const inHandFrom = new Map([...this.inHandFrom].filter(([name, from]) => from - errands.get(name).wait <= lastDay));
    const canBeDone = (errand, day) => isOpen(errand, day) && !unmetOn(day, errand, inHandFrom).length;
    for (let day = lastDay + 1; day <= seen.total_days; day++) {
      // One paper may open the way to another on the same day.
      for (let place = 0; place < seen.errands_a_day; place++) {
        const possible = seen.papers.filter((paper) => !inHandFrom.has(paper.name) && canBeDone(paper, day));
        for (const { name, wait } of possible) inHandFrom.set(name, day + wait);
      }
    }
    return seen.grants.filter((grant) => {
      const due = lastOpenDay(grant, seen);
      return this.claimedOn.get(grant.name) <= lastDay || (due > lastDay && canBeDone(grant, due));
    });
  }

  get lastPlannedDay() {
    return Math.max(this.seen.today, this.calendar.findLast(({ errands }) => errands.length)?.day ?? 0);
  }

  // The action that plays from today to `lastDay`, with what `act` should be told of it.
  moveTo(lastDay, finalize = false) {
    const { seen } = this;
    const days = this.calendar.slice(seen.today - 1, lastDay);
    const ends = finalize || stepsLeft(seen) === 1;
    const failures = days.flatMap(({ day, errands }) =>
      errands.filter(({ refusal }) => refusal).map(({ name }) => `${labelOf(this.errands.get(name))} (day ${day})`),
    );
    const idle = days.filter(({ errands }) => !errands.length).map(({ day }) => String(day));
    const lapsing = seen.grants.filter((grant) => {
      const due = lastOpenDay(grant, seen);
      return due >= seen.today && (ends || due <= lastDay) && !(this.claimedOn.get(grant.name) <= lastDay);
    });
    const stillInReach = [...lapsing, ...this.#withinReachAfter(lastDay)];
    const doomed = this.#withinReachAfter(seen.today - 1).filter((grant) => !stillInReach.includes(grant));
    const titles = (grants) => few(grants.map(({ title }) => title));
    const warnings = [
      failures.length > 0 && `These can't be done, and still use their places: ${few(failures)}.`,
      idle.length > 0 && !finalize && `Nothing is planned for ${idle.length > 1 ? "days" : "day"} ${listed(idle)}.`,
      lapsing.length > 0 && `${count(lapsing.length, "grant")} will lapse: ${titles(lapsing)}.`,
      doomed.length > 0 && `After this, the papers can't come in time for: ${titles(doomed)}.`,
    ];
    const action = { days: days.map(({ errands }) => errands.map(({ name }) => name)) };
    return [finalize ? { ...action, finalize } : action, { uses: days.map(({ day }) => `day ${day}`), warnings }];
  }
}
