// The controls that choose a case.

import { boardOf } from "./boards.js";
import { byId, fill, html, keepingFocus } from "./dom.js";
import { unfinishedGames } from "./game.js";
import { caseOf, ownOptions, seedFrom } from "./link.js";
import { words } from "./wording.js";

const TOP_LEVEL = 10;
const MAX_KEPT_SHOWN = 4;
const fields = byId("case").elements;
const option = (value, label = value) => html("option", { value }, label);

export function fillPicker(splits) {
  fill(fields.split, splits.map(({ name }) => option(name)));
  fill(fields.level, option("", "Usual"), Array.from({ length: TOP_LEVEL + 1 }, (_, level) => option(level)));
}

const hasLanguages = (task) => "language" in task.options;

// The case of this task that the controls name. What they leave unsaid is kept while the task is.
export function pickedCase(task, present) {
  const { level, language, seed = "0", split = "train" } = Object.fromEntries(new FormData(byId("case")));
  const kept = task.task_id === present.task_id ? present : { task_version: task.version, seed: 0, split: "train" };
  const options = ownOptions(kept);
  const isUsual = language === task.options.language && language !== kept.options?.language;
  if (task.has_levels && level) options.level = Number(level);
  if (hasLanguages(task) && language && !isUsual) options.language = language;
  const drawn = task.same_for_every_seed ? {} : { seed: seedFrom(seed), split };
  return { ...kept, ...drawn, task_id: task.task_id, seal_id: split === "sealed" ? kept.seal_id : undefined, options };
}

export function drawPicker(tasks, task, params, chooseWorld, { keepsSeed }) {
  const tile = ([world, [first]]) => {
    const { TITLE, PITCH } = first.board === world ? boardOf(first) : {};
    const state = { "aria-pressed": String(world === task.world), "data-key": `world ${world}` };
    return html(
      "button",
      { ...state, onclick: () => world !== task.world && chooseWorld(first) },
      html("b", {}, TITLE ?? words(world)),
      html("span", {}, PITCH ?? first.description),
    );
  };
  const byWorld = Map.groupBy(tasks, ({ world }) => world);
  keepingFocus(() => fill(byId("worlds"), [...byWorld].map(tile)));
  fill(fields.task, byWorld.get(task.world).map(({ task_id: id, name }) => option(id, `${id}: ${name}`)));
  fields.task.value = task.task_id;
  if (!keepsSeed) fields.seed.value = params.seed;
  fields.split.value = params.split;
  fields.level.value = params.options?.level ?? "";
  fields.language.value = params.options?.language ?? task.options.language ?? "en";
  fields.level.closest("label").hidden = !task.has_levels;
  fields.language.closest("label").hidden = !hasLanguages(task);
  for (const name of ["seed", "split", "shuffle"]) fields[name].disabled = task.same_for_every_seed;
}

export function caseInWords({ task_id: task, split, seed, options }) {
  const { level, language } = options ?? {};
  return [task, level !== undefined && `level ${level}`, language, `${split} seed ${seed}`].filter(Boolean).join(", ");
}

// The way back to games that were left unfinished.
export function drawKept(presentHash) {
  const kept = unfinishedGames().filter((hash) => hash !== presentHash);
  const links = kept.slice(0, MAX_KEPT_SHOWN).map((hash) => html("a", { href: hash }, caseInWords(caseOf(hash))));
  fill(byId("kept"), links.length > 0 && [html("span", { class: "muted" }, "Go back to an unfinished game:"), links]);
}
