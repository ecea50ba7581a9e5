// Joins the controls, the episode and the three boards.

import * as advisor from "./advisor.js";
import { fill, html } from "./dom.js";
import { Episode } from "./episode.js";
import * as panels from "./panels.js";
import * as permits from "./permits.js";
import { MAX_LISTED, readRun } from "./runfile.js";
import { call, needsToken, useToken } from "./server.js";
import * as village from "./village.js";

const BOARDS = { village, advisor, permits };
const PAUSE_MS = 350;
const NOTICE_MS = 4000;

const byId = (id) => document.getElementById(id);
const picker = byId("case").elements;

let tasks = [];
let episode = null;
let shown = 0; // The step on show.
let draft = {}; // What the player has typed and not yet sent; the board's to fill.
let script = null; // A policy's or a run file's moves that are still to come.
let run = null;
let queue = Promise.resolve();
let noticeTimer = 0;

// Jobs run one at a time, and whatever goes wrong in one is said in words.
function attempt(job) {
  queue = queue.then(async () => {
    document.body.setAttribute("aria-busy", "true");
    fill(byId("problem"));
    try {
      await job();
    } catch (error) {
      fill(byId("problem"), error.message);
    }
    document.body.removeAttribute("aria-busy");
  });
  return queue;
}

function tell(text) {
  fill(byId("notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(byId("notice")), NOTICE_MS);
}

function copy(text) {
  attempt(async () => {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      throw new Error(`This browser would not copy it. Here it is: ${text}`);
    }
    tell("Copied.");
  });
}

function link() {
  const { task_id: task, seed, split, options } = episode.params;
  const query = new URLSearchParams({ task, seed, split });
  if (Object.keys(options ?? {}).length) query.set("options", JSON.stringify(options));
  return `${location.origin}${location.pathname}#${query}`;
}

function linkedCase() {
  const query = new URLSearchParams(location.hash.slice(1));
  const params = {
    task_id: query.get("task") ?? tasks[0].task_id,
    seed: seedFrom(query.get("seed") ?? "0"),
    split: query.get("split") ?? "train",
  };
  try {
    return query.has("options") ? { ...params, options: JSON.parse(query.get("options")) } : params;
  } catch {
    throw new Error("The options in this link are not JSON. It may have been cut short.");
  }
}

function seedFrom(text) {
  if (/^\s*\d+\s*$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new Error(`A seed is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}.`);
}

const pickedCase = (task = picker.task.value) => ({
  task_id: task,
  seed: seedFrom(picker.seed.value),
  split: picker.split.value,
});

async function begin(params, played = []) {
  const task = tasks.find((task) => task.task_id === params.task_id);
  if (!task) throw new Error(`This server has no task called "${params.task_id}".`);
  const next = new Episode(task, params);
  await next.start();
  for (const action of played) await next.step(action);
  [episode, draft, script] = [next, {}, null];
  drawPicker();
  showLast();
}

function showLast() {
  shown = episode.frames.length - 1;
  // Kept with the tab's history, so that a reload loses no move.
  history.replaceState({ params: episode.params, played: episode.actions }, "", link());
  draw();
  if (episode.last.done) byId("play").scrollIntoView();
  if (episode.last.observation.error) fill(byId("problem"), `Refused: ${episode.last.observation.error}`);
}

// A move meant for one frame is dropped if the page has moved on, as after a double click.
function onFrame(frame, job) {
  return attempt(() => frame === episode.last && job());
}

async function playByHand(action, sent) {
  await episode.step(action);
  script = null;
  if (!episode.last.observation.error) sent?.();
  showLast();
}

async function playScripted() {
  await episode.step(script.moves[0].action);
  script.moves.shift();
  if (!script.moves.length || episode.last.done) script = null;
  showLast();
}

async function playToTheEnd() {
  const playing = script;
  while (script === playing) {
    const frame = episode.last;
    await onFrame(frame, () => script === playing && playScripted());
    if (episode.last === frame) return;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

function drawPicker() {
  const { task, params } = episode;
  const worlds = Object.entries(BOARDS).map(([world, { TITLE, PITCH }]) => {
    const first = tasks.find((task) => task.world === world);
    const onclick = () => attempt(() => begin(pickedCase(first.task_id)));
    const state = { "aria-pressed": String(world === task.world), "data-key": world };
    return html("button", { ...state, onclick }, html("b", {}, TITLE), html("span", {}, PITCH));
  });
  keepingFocus(() => fill(byId("worlds"), worlds));
  const siblings = tasks.filter(({ world }) => world === task.world);
  fill(
    picker.task,
    siblings.map(({ task_id: id, name }) => html("option", { value: id }, `${id}: ${name}`)),
  );
  [picker.task.value, picker.seed.value, picker.split.value] = [task.task_id, params.seed, params.split];
}

function draw() {
  const frame = episode.frames[shown];
  const live = frame === episode.last && !frame.done;
  const show = (index) => {
    shown = index;
    draw();
  };
  const board = BOARDS[episode.task.world].board({
    task: episode.task,
    frame,
    first: episode.frames[0],
    live,
    draft,
    act: (action, sent) => onFrame(frame, () => playByHand(action, sent)),
  });
  const past =
    frame !== episode.last &&
    html("p", { class: "notice" }, "This is an earlier step. Choose the last one to go on.");
  const next = () => onFrame(frame, playScripted);
  keepingFocus(() => {
    fill(byId("script"), script && live && panels.script(script, next, playToTheEnd));
    fill(byId("result"), frame.done && panels.result(frame, episode.task));
    fill(byId("board"), past, board);
    fill(byId("inspector"), panels.inspector(episode, shown, show, copy));
  });
}

function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused.isConnected) return;
  const same = [...document.querySelectorAll("[data-key]:enabled")].find(
    (control) => control.dataset.key === focused.dataset.key,
  );
  const fallback = document.querySelector("[data-focus]:enabled") ?? byId("play");
  (same ?? fallback).focus({ preventScroll: true });
}

async function load() {
  tasks = (await call("GET", "tasks?world=all")).tasks.filter(({ world }) => world in BOARDS);
  byId("sign-in").hidden = true;
  document.querySelector("main").hidden = false;
  try {
    await begin(history.state?.params ?? linkedCase(), history.state?.played);
  } catch (error) {
    await begin({ task_id: tasks[0].task_id, seed: 0, split: "train" });
    throw error;
  }
}

async function watch(policy) {
  if (episode.last.done) await begin(episode.params);
  const moves = (await episode.movesOf(policy)).map((action) => ({ action }));
  script = { source: `the ${policy} policy`, moves };
  showLast();
}

async function openRun(input) {
  const [file] = input.files;
  input.value = "";
  run = await readRun(file);
  const listed = run.episodes.slice(0, MAX_LISTED).map(({ task_id: task, seed, score }, index) =>
    html("option", { value: index }, `${task}, seed ${seed}: scored ${score.toFixed(3)}`),
  );
  fill(byId("run").elements.episode, listed);
  fill(byId("run-title"), `${file.name}: the worst ${listed.length} of ${run.episodes.length} episodes`);
  byId("run").hidden = false;
}

async function replay({ replay: { actions, view, ...params }, steps }) {
  await begin(params);
  const moves = actions.map((action, index) => ({ action, said: steps?.[index]?.said }));
  script = moves.length ? { source: run.player, moves } : null;
  draw();
}

function onSubmit(id, job) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => job(event.target.elements));
  });
}

onSubmit("sign-in", ({ token }) => {
  useToken(token.value);
  return load();
});
onSubmit("case", () => begin(pickedCase()));
onSubmit("watch", ({ policy }) => watch(policy.value));
onSubmit("run", ({ episode }) => replay(run.episodes[episode.value]));
for (const select of [picker.task, picker.split]) {
  select.addEventListener("change", () => byId("case").requestSubmit());
}
byId("shuffle").addEventListener("click", () => {
  picker.seed.value = Math.floor(Math.random() * 100_000);
  byId("case").requestSubmit();
});
byId("share").addEventListener("click", () => copy(link()));
byId("run-file").addEventListener("change", ({ target }) => attempt(() => openRun(target)));
addEventListener("hashchange", () => attempt(() => begin(linkedCase())));

attempt(async () => {
  if (await needsToken()) byId("sign-in").hidden = false;
  else await load();
});
