// Joins the controls, the game and the boards.

import { boardOf, withNames } from "./boards.js";
import { byId, fill, html, keepingFocus } from "./dom.js";
import { Draft } from "./draft.js";
import { agrees, askForToken, attempt, complain, copy, markMoves, pause } from "./feedback.js";
import { Game, holdsWork } from "./game.js";
import { caseOf, hashOf } from "./link.js";
import * as panels from "./panels.js";
import { drawKept, drawPicker, fillPicker, pickedCase, picks } from "./picker.js";
import { drawRun, readRun } from "./runfile.js";
import { call, needsToken, pageAddress, Refusal, useToken } from "./server.js";

const PAUSE_MS = 350;
const picker = byId("case").elements;

let tasks = [];
let game = null;
let shown = 0; // The step on show.
let view = {}; // The board's sort orders and open sections.
let script = null; // A policy's or a run file's moves that are still to come.
let run = null;

function taskCalled(id = tasks[0].task_id) {
  const task = tasks.find((task) => task.task_id === id);
  if (!task) throw new Error(`This server has no task called "${id}".`);
  return task;
}

// Opens a case where the player left it, or `afresh`, which asks first if that would lose work.
async function open(wanted, { afresh = false, linked = false } = {}) {
  const task = taskCalled(wanted.task_id);
  const params = { ...wanted, task_id: task.task_id, task_version: wanted.task_version ?? task.version };
  const lost = afresh && holdsWork(hashOf(params)) ? ["Your moves and entries in this case will be wiped."] : [];
  if (!(await agrees(lost, "Start again"))) return false;
  [game, view, script] = [await Game.open(task, params, { afresh }), {}, null];
  // Each case has a history entry of its own, so that Back returns to it.
  history[linked || game.hash === location.hash ? "replaceState" : "pushState"](null, "", game.hash);
  byId("retry").hidden = true;
  showPicker();
  showLast();
  return true;
}

async function openLinked() {
  try {
    await open(caseOf(location.hash), { linked: true });
  } catch (error) {
    // A link that can never open gives way to one that can. Any other stays, for another try.
    if (error instanceof Refusal && !error.isFinal) throw error;
    await open(game?.episode.params ?? caseOf(""), { linked: true });
    complain(error.message);
  }
}

async function load() {
  try {
    if (!tasks.length) {
      if (await needsToken()) return askForToken();
      const listed = (await call("GET", "tasks?world=all")).tasks;
      fillPicker(await call("GET", `${listed[0].world}/splits`));
      tasks = listed;
    }
    byId("sign-in").hidden = true;
    await openLinked();
  } catch (error) {
    byId("retry").hidden = error.code === "unauthorized";
    throw error;
  }
}

// A case that fails to open leaves the controls showing the one that is still on the board.
function openPicked({ task, startsAgain = false } = {}) {
  const picked = picks();
  attempt(async () => {
    try {
      const params = pickedCase(taskCalled(task ?? picked.task), picked, game.episode.params);
      await open(params, { afresh: startsAgain && hashOf(params) === game.hash });
    } finally {
      showPicker();
    }
  });
}

function showPicker() {
  const { task, params } = game.episode;
  document.querySelector("main").hidden = false;
  drawPicker(tasks, task, params, (first) => openPicked({ task: first.task_id }));
  drawKept(game.hash);
}

function showLast() {
  const { task, frames, last } = game.episode;
  shown = frames.length - 1;
  draw();
  if (last.done) byId("play").scrollIntoView();
  if (last.observation.error) complain(`Refused: ${withNames(last.observation.error, task, last)}`);
}

// A move meant for one frame is dropped if the page has moved on.
const onFrame = (frame, job) => attempt(() => frame === game.episode.last && job());

// `uses` names the draft's groups that went into the action. Any of `stops` keeps it from being
// sent, and `warnings` are put to the player first. Both may hold `false` for "doesn't apply".
function playByHand(frame, action, { uses = [], stops = [], warnings = [], vet } = {}) {
  const sent = game.draft.copy(uses);
  if (script) script.isPlaying = false;
  return onFrame(frame, async () => {
    if (stops.some(Boolean)) throw new Error(`Not sent. ${stops.filter(Boolean).join(" ")}`);
    if (!(await agrees(warnings.filter(Boolean), "Send anyway"))) return;
    await game.play(action, { sent, vet, byHand: true });
    script = null;
    showLast();
    if (!game.episode.last.done) document.querySelector("[data-news]")?.scrollIntoView({ block: "nearest" });
  });
}

async function playScripted() {
  const lost = game.draft.isEmpty ? [] : ["The entries that you have not sent will be dropped."];
  if (!(await agrees(lost, "Play the move"))) return;
  await game.play(script.moves[0].action, { sent: game.draft.copy(), byHand: false });
  script.moves.shift();
  if (!script.moves.length || game.episode.last.done) script = null;
  showLast();
}

async function playOrPause() {
  const mine = script;
  // A new object for each press, so that a loop that was paused never runs beside a later one.
  const playing = (mine.isPlaying = !mine.isPlaying && {});
  const goesOn = () => playing && script === mine && mine.isPlaying === playing;
  drawScript();
  while (goesOn()) {
    const frame = game.episode.last;
    await onFrame(frame, () => goesOn() && playScripted());
    if (game.episode.last === frame) break;
    await pause(PAUSE_MS);
  }
  if (goesOn()) mine.isPlaying = false;
  drawScript();
}

const drawScript = () => panels.drawScript(shown === game.episode.frames.length - 1 && script);

function draw() {
  const { episode, draft } = game;
  const { task, params } = episode;
  const frame = episode.frames[shown];
  const live = frame === episode.last && !frame.done;
  const show = (index) => {
    shown = index;
    if (script) script.isPlaying = false;
    draw();
  };
  const board = boardOf(task).board({
    task,
    params,
    frames: episode.frames.slice(0, shown + 1),
    frame,
    live,
    draft: live ? draft : new Draft(),
    view,
    act: (action, rules) => playByHand(frame, action, rules),
  });
  const past =
    frame !== episode.last && html("p", { class: "notice" }, "This is an earlier step. Choose the last one to go on.");
  keepingFocus(() => {
    drawScript();
    fill(byId("result"), frame.done && panels.result(frame, task, (text) => withNames(text, task, frame)));
    fill(byId("board"), past, board);
    fill(byId("inspector"), panels.inspector(episode, shown, show, copy));
  });
  markMoves();
}

async function watch(policy) {
  if (game.episode.last.done && !(await open(game.episode.params, { afresh: true }))) return;
  const moves = (await game.episode.movesOf(policy)).map((action) => ({ action }));
  script = { source: `the ${policy} policy`, moves };
  showLast();
}

async function openRun(input) {
  const [file] = input.files;
  input.value = "";
  run = await readRun(file);
  drawRun(run);
}

async function replay({ replay: { actions, task_id, task_version, seed, split, seal_id, options }, steps }) {
  if (!(await open({ task_id, task_version, seed, split, seal_id, options }, { afresh: true }))) return;
  const moves = actions.map((action, index) => ({ ...steps?.[index], action }));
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
onSubmit("retry", load);
onSubmit("watch", ({ policy }) => watch(policy.value));
onSubmit("run", ({ episode }) => replay(run.episodes[episode.value]));
byId("case").addEventListener("submit", (event) => {
  event.preventDefault();
  openPicked({ startsAgain: true });
});
for (const select of byId("case").querySelectorAll("select")) {
  select.addEventListener("change", () => openPicked());
}
picker.shuffle.addEventListener("click", () => {
  picker.seed.value = Math.floor(Math.random() * 100_000);
  openPicked();
});
byId("share").addEventListener("click", () => copy(pageAddress + game.hash));
byId("run-file").addEventListener("change", ({ target }) => attempt(() => openRun(target)));
byId("play-one").addEventListener("click", () => onFrame(game.episode.last, () => script && playScripted()));
byId("play-all").addEventListener("click", playOrPause);
addEventListener("hashchange", () => attempt(load));

attempt(load);
