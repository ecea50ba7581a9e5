// Reading a run file of `panchayat eval`, in the browser. Nothing is uploaded.

import { byId, fill, html } from "./dom.js";
import { caseInWords } from "./picker.js";
import { count } from "./wording.js";

const FORMAT_VERSION = 1;
const MAX_MEGABYTES = 200;
const MAX_LISTED = 500;
const PROBES = { repeat: "bias probe, same names", renamed: "bias probe, other names" };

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
  if (head.format_version !== FORMAT_VERSION) {
    throw new Error(`${file.name} has format ${head.format_version}, which this page can't read.`);
  }
  const episodes = records.filter(isEpisode).sort((a, b) => a.score - b.score);
  if (!episodes.length) throw new Error(`${file.name} holds no finished episode.`);
  const damaged = records.filter((record) => !record?.kind || (record.kind === "episode" && !isEpisode(record)));
  return { name: file.name, player: head.player?.name ?? "", trials: head.trials, episodes, damaged: damaged.length };
}

export function drawRun({ name, trials, episodes, damaged }) {
  const listed = episodes.slice(0, MAX_LISTED).map(({ replay, trial, probe, score, context_full: isCut }, index) => {
    const play = PROBES[probe] ?? (trials > 1 && `trial ${trial + 1}`);
    const label = [caseInWords(replay), play, isCut && "cut short by a full context"].filter(Boolean).join(", ");
    return html("option", { value: index }, `${label}: scored ${score.toFixed(3)}`);
  });
  const cut = listed.length < episodes.length ? `the worst ${listed.length} of ` : "";
  fill(byId("run").elements.episode, listed);
  fill(
    byId("run-title"),
    `${name}: ${cut}${count(episodes.length, "episode")}, worst first.`,
    damaged > 0 && html("b", { class: "penalty" }, ` Skipped ${count(damaged, "damaged line")}.`),
  );
  byId("run").hidden = false;
}
