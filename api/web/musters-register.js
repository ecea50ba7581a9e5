// A table of the registers to sort, search and page through. Its rows come from a spare episode of
// the same case, so that browsing costs the player no step.

import { button, fill, html, keepingFocus } from "./dom.js";
import { call, randomId } from "./server.js";
import { words } from "./wording.js";

// So many of the widest rows fit in a query's reply.
const PAGE = 20;
const SESSION = randomId();
let isInUse = false;

addEventListener("pagehide", () => {
  if (isInUse) call("DELETE", "session", { session: SESSION }).catch(() => {}); // Or it expires by itself.
});

async function ask({ task, params }, query) {
  isInUse = true;
  const body = { ...params, actions: [{ query }] };
  const { observation } = await call("POST", `${task.world}/reset`, { session: SESSION, body });
  if (observation.error) throw new Error(observation.error);
  return observation.result;
}

const literal = (text) => `'${text.replaceAll("'", "''").replaceAll("\0", "")}'`;
const named = (column) => `"${column.replaceAll('"', '""')}"`;

const DATES = /_on$|_at$|_start$/;
const WORDS = /^(name|kin|hamlet|site|kind|bank|post|login|entered_by|mark|verified_by)$/;

// A number must be a whole value, a date the start of one, and a word any part of one.
function matching(term, columns) {
  const like = (pattern) => columns.filter((column) => pattern.test(column)).map(named);
  if (/^\d+$/.test(term)) return `${term} IN (${columns.map(named)})`;
  if (/^\d+-/.test(term)) {
    return `${literal(term)} IN (${like(DATES).map((date) => `substr(${date}, 1, ${term.length})`)})`;
  }
  const text = ["''", ...like(WORDS).map((column) => `ifnull(${column}, '')`)].join(" || ' ' || ");
  return `instr(lower(${text}), ${literal(term)})`;
}

function pageQuery(source, { columns, search = "", sort, isDescending, page = 0 }) {
  const terms = columns ? search.toLowerCase().split(/\s+/).filter(Boolean) : [];
  const where = terms.map((term) => matching(term, columns)).join(" AND ") || "1";
  const order = sort ? `ORDER BY ${named(sort)} ${isDescending ? "DESC" : "ASC"} NULLS LAST` : "";
  return `SELECT *, count(*) OVER () FROM (${source}) WHERE ${where} ${order} LIMIT ${PAGE} OFFSET ${page * PAGE}`;
}

// `cell(column, value)` may give a control for a value, and `rowClass(record)` a class for its row.
export function table({ columns, rows }, { cell, rowClass, heading = (column) => html("th", {}, words(column)) }) {
  const line = (row) => {
    const record = Object.fromEntries(columns.map((column, place) => [column, row[place]]));
    const cells = columns.map((column, place) => html("td", {}, cell(column, row[place]) ?? String(row[place] ?? "")));
    return html("tr", { class: rowClass(record) }, cells);
  };
  const [head, body] = [html("tr", {}, columns.map(heading)), rows.map(line)];
  return html("div", { class: "scroller", tabindex: 0 }, html("table", { class: "rows" }, html("thead", {}, head), html("tbody", {}, body)));
}

// `source` is a SELECT. `state` keeps the search, the order and the last page between drawings.
export function register(context, source, state, looks) {
  const [rows, paging] = [html("div"), html("div", { class: "controls" })];
  const change = (changes) => {
    Object.assign(state, { page: 0 }, changes);
    load();
  };
  const heading = (column) => {
    const isSorted = state.sort === column;
    const sort = () => change({ sort: column, isDescending: isSorted && !state.isDescending });
    const order = isSorted && (state.isDescending ? "descending" : "ascending");
    return html("th", { "aria-sort": order }, button(words(column), sort));
  };
  const draw = ({ rows: found, total }) => {
    const first = (state.page ?? 0) * PAGE;
    const turn = (label, by, disabled) =>
      button(label, () => change({ page: (state.page ?? 0) + by }), { class: "small", disabled });
    const standing = total ? `Rows ${first + 1} to ${first + found.length} of ${total}` : "No row matches.";
    fill(rows, table({ columns: state.columns, rows: found }, { ...looks, heading }));
    fill(
      paging,
      html("span", { class: "muted", role: "status" }, standing),
      total > PAGE && [turn("Previous", -1, !first), turn("Next", 1, first + PAGE >= total)],
    );
  };
  const load = async () => {
    const query = (state.wanted = pageQuery(source, state));
    if (state.shown?.query === query) return settle(() => draw(state.shown));
    whole.setAttribute("aria-busy", "true");
    try {
      const { columns, rows: found } = await ask(context, query);
      if (state.wanted !== query) return; // The player has typed on.
      state.columns = columns.slice(0, -1);
      state.shown = { query, rows: found, total: found[0]?.at(-1) ?? 0 };
      // This draws them, or asks again for a search that was typed before the columns were known.
      await load();
    } catch (error) {
      const again = button("Try again", load, { class: "small" });
      if (state.wanted === query) settle(() => fill(paging, html("span", { class: "penalty" }, error.message), again));
    }
  };
  const settle = (redraw) => {
    whole.removeAttribute("aria-busy");
    keepingFocus(redraw);
  };
  const search = html("input", {
    type: "search",
    value: state.search,
    maxlength: 60,
    placeholder: "Search: a name, a date, a number",
    "aria-label": "Search these rows",
    "data-key": "search",
    oninput: ({ target }) => change({ search: target.value }),
  });
  const whole = html("div", { class: "register" }, html("div", { class: "controls" }, search), rows, paging);
  load();
  return whole;
}
