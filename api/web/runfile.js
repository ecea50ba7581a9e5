// Reading a run file of `panchayat eval`, in the browser. Nothing is uploaded.

import { byId, fill, html } from "./dom.js";
import { caseInWords } from "./picker.js";
import { asText, count } from "./wording.js";

const FORMAT_VERSIONS = [1, 2];
const MAX_MEGABYTES = 200;
const PROBES = { repeat: "bias probe, same names", renamed: "bias probe, other names" };
const fields = byId("run").elements;

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

const isEpisode = (record) =>
  record?.kind === "episode" && Array.isArray(record.replay?.actions) && typeof record.score === "number";

export async function readRun(file) {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is over ${MAX_MEGABYTES} MB, which is too large to open here.`);
  }
  const lines = (await file.text()).split("\n").filter((line) => line.trim());
  const [head, ...records] = lines.map(parsed);
  if (head?.kind !== "run") throw new Error(`${file.name} is not a run file of panchayat eval.`);
  if (!FORMAT_VERSIONS.includes(head.format_version)) {
    throw new Error(`${file.name} has format ${head.format_version}, which this page can't read.`);
  }
  const episodes = records.filter(isEpisode).sort((a, b) => a.score - b.score);
  if (!episodes.length) throw new Error(`${file.name} holds no finished episode.`);
  const damaged = records.filter((record) => !record?.kind || (record.kind === "episode" && !isEpisode(record)));
  return { name: file.name, player: head.player?.name ?? "", trials: head.trials, episodes, damaged: damaged.length };
}

// Each episode tells its own format. Format 1 kept replies as its actions, so `asPlayed` must read them.
export async function movesOf({ replay, steps, format_version: format = 1 }, asPlayed) {
  const isRaw = format === 1 && replay.actions.some((action) => typeof action === "string");
  return (isRaw ? await asPlayed(replay.actions) : replay.actions).map((action, index) => {
    const { reasoning, reply, call, said } = steps?.[index] ?? {};
    const sent = format === 1 ? [said, replay.actions[index]] : [reply, call && `${call.name}(${call.arguments})`];
    const whole = sent.filter(Boolean).map(asText).join("\n");
    return { action, words: { reasoning, reply: whole === asText(action) ? "" : whole } };
  });
}

export const chosenEpisode = ({ episodes }) => episodes[fields.episode.value];

function labelOf({ replay, trial, probe, score, success, context_full: isCut }, trials) {
  const play = PROBES[probe] ?? (trials > 1 && `trial ${trial + 1}`);
  const label = [caseInWords(replay), play, isCut && "cut short by a full context"].filter(Boolean).join(", ");
  return `${label}: ${success ? "succeeded" : "failed"}, scored ${score.toFixed(3)}`;
}

// Every term must be in the label. A number stays with the word before it, and "seed 1" is not seed 12.
function matcher(typed) {
  const terms = typed.toLowerCase().match(/[a-z]+ \d+(?![\d.])|[^\s,]+/g) ?? [];
  const patterns = terms.map((term) => term.replace(/\W/g, "\\$&") + (/^[^.]*\d$/.test(term) ? "(?![\\d.])" : ""));
  const tests = patterns.map((pattern) => new RegExp(`(?<![\\d.])${pattern}`));
  return (label) => tests.every((test) => test.test(label));
}

export function drawRun({ name, trials, episodes, damaged }) {
  const options = episodes.map((episode, index) => html("option", { value: index }, labelOf(episode, trials)));
  const taskOf = (option) => episodes[option.value].replay.task_id;
  const filter = () => {
    const [task, matches] = [fields.task.value, matcher(fields.words.value)];
    const listed = options.filter((option) => (!task || taskOf(option) === task) && matches(option.text));
    fill(fields.episode, listed).selectedIndex = 0;
    fill(byId("run-count"), `${listed.length} of ${count(episodes.length, "episode")}, worst first`);
    fields.replay.disabled = !listed.length;
  };
  const taskIds = [...new Set(options.map(taskOf))].sort();
  fill(fields.task, html("option", { value: "" }, "all tasks"), taskIds.map((id) => html("option", {}, id)));
  fill(
    byId("run-title"),
    html("b", {}, name),
    damaged > 0 && html("b", { class: "penalty" }, ` Skipped ${count(damaged, "damaged line")}.`),
  );
  fields.words.value = "";
  fields.task.onchange = fields.words.oninput = filter;
  filter();
  byId("run").hidden = false;
}
