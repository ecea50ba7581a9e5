// Calendars: the one to fill, and at the end the player's beside one that claims everything.

import { card, html } from "./dom.js";
import { errandsIn, isGrant, labelOf, lastOpenDay, weekdayOf, withNames } from "./grants-rules.js";
import { few } from "./wording.js";

// The server names every paper that is missing, which can fill a screen.
const LONGEST_REFUSAL = 70;
const shortened = (text) => (text.length > LONGEST_REFUSAL ? `${text.slice(0, LONGEST_REFUSAL).replace(/\s+\S*$/, "")}…` : text);

function dayContents({ day, town, errands: done }, seen, errands) {
  const item = ({ name, refusal }) => {
    const errand = errands.get(name);
    const label = errand ? labelOf(errand) : name;
    if (!refusal) return html("span", { class: isGrant(errand) ? "errand claim" : "errand" }, label);
    const why = withNames(refusal, seen);
    return html("span", { class: "errand failed", title: why }, html("s", {}, label), " ", shortened(why));
  };
  const place = town && html("span", { class: "muted" }, ` ${town}`);
  return [html("b", {}, `${day} ${weekdayOf(day)}`, place), done.map(item)];
}

export function calendar({ seen, errands, calendar: days, claimedOn }, chosen, choose) {
  const cell = (entry) => {
    const { day } = entry;
    const due = seen.grants.filter((grant) => lastOpenDay(grant, seen) === day && !claimedOn.has(grant.name));
    const contents = dayContents(entry, seen, errands);
    if (day < seen.today) return html("div", { class: "day past" }, contents);
    const state = { "aria-pressed": String(day === chosen), "data-key": `day ${day}`, "data-day": day };
    const note = due.length > 0 && html("span", { class: "due" }, `Last day: ${few(due.map(({ title }) => title))}`);
    return html("button", { class: "day", ...state, onclick: () => choose(day) }, contents, note);
  };
  return html("div", { class: "calendar", role: "group", "aria-label": "The calendar" }, days.map(cell));
}

export function comparison(seen, { calendar: played, full_calendar: full }) {
  const errands = errandsIn(seen);
  const cell = (entry) => html("div", { class: "day" }, entry && dayContents(entry, seen, errands));
  const rows = Array.from({ length: Math.max(played.length, full.length) }, (_, place) => [
    cell(played[place]),
    cell(full[place]),
  ]);
  const headings = [html("h4", {}, "This calendar"), html("h4", {}, "One that claims everything")];
  return card("The calendars", html("div", { id: "calendars", tabindex: 0 }, headings, rows));
}
