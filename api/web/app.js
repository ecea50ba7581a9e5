// Joins the controls, the game and the boards.

import { boardOf, withNames } from "./boards.js";
import { byId, fill, html, keepingFocus } from "./dom.js";
import { Draft } from "./draft.js";
import { agrees, askForToken, attempt, complain, copy, markMoves, pause } from "./feedback.js";
import { Game, holdsWork } from "./game.js";
import { caseOf, hashOf } from "./link.js";
import * as panels from "./panels.js";
import { drawKept, drawPicker, fillPicker, pickedCase } from "./picker.js";
import { result } from "./result.js";
import { chosenEpisode, drawRun, movesOf, readRun } from "./runfile.js";
import { call, needsToken, pageAddress, Refusal, stopWaiting, useToken } from "./server.js";

const PAUSE_MS = 350;
const picker = byId("case").elements;

let tasks = [];
let game = null;
let shown = 0; // The step on show.
let view = {}; // The board's sort orders and open sections.
let script = null; // A policy's or a run file's moves that are still to come.
let run = null;
let picked = null; // The case that was last asked for, which may still be loading.

function taskCalled(id = tasks[0].task_id) {
  const task = tasks.find((task) => task.task_id === id);
  if (!task) throw new Error(`This server has no task called "${id}".`);
  return task;
}

// The controls are set when a case is asked for, and not when it arrives: by then the player may be typing.
function pick(wanted, { keepsSeed = false } = {}) {
  const task = taskCalled(wanted.task_id);
  picked = { ...wanted, task_id: task.task_id, task_version: wanted.task_version ?? task.version };
  drawPicker(tasks, task, picked, (first) => openPicked({ task: first.task_id }), { keepsSeed });
  return picked;
}

// Opens a picked case where the player left it, or `afresh`, which asks first if that would lose work.
async function open(params, { afresh = false, linked = false } = {}) {
  try {
    const lost = afresh && holdsWork(hashOf(params)) ? ["Your moves and entries in this case will be wiped."] : [];
    if (!(await agrees(lost, "Start again"))) return false;
    [game, view, script] = [await Game.open(taskCalled(params.task_id), params, { afresh }), {}, null];
  } finally {
    // If it did not open, the controls go back to the case on the board.
    if (game && picked === params && game.hash !== hashOf(params)) {
      pick(game.episode.params, { keepsSeed: picker.seed.value !== String(params.seed) });
    }
  }
  // Each case has a history entry of its own, so that Back returns to it.
  history[linked || game.hash === location.hash ? "replaceState" : "pushState"](null, "", game.hash);
  byId("retry").hidden = true;
  document.querySelector("main").hidden = false;
  drawKept(game.hash);
  showLast();
  return true;
}

async function openLinked() {
  try {
    await open(pick(caseOf(location.hash)), { linked: true });
  } catch (error) {
    // A link that can never open gives way to one that can. Any other stays, for another try.
    if (error instanceof Refusal && !error.isFinal) throw error;
    if (game) history.replaceState(null, "", game.hash);
    else await open(pick(caseOf("")), { linked: true });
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

async function signIn(token) {
  useToken(token);
  if (game?.hash !== location.hash) return load();
  // The game on the board goes on as it is, with any moves that are still to come.
  await call("GET", "tasks");
  byId("sign-in").hidden = true;
}

// Opens the case that the controls name, unless it is open, and `then` does a job on it. Returns the case.
function openPicked({ task = picker.task.value, startsAgain = false, then } = {}) {
  let params;
  try {
    params = pick(pickedCase(taskCalled(task), picked));
  } catch (error) {
    pick(picked, { keepsSeed: true });
    complain(error.message);
    return null;
  }
  const afresh = startsAgain && hashOf(params) === game.hash;
  attempt(async () => {
    if (picked !== params) return;
    if (afresh || hashOf(params) !== game.hash) await open(params, { afresh });
    await then?.();
  });
  return params;
}

function copyLink() {
  const params = openPicked();
  if (params) copy(pageAddress + hashOf(params));
}

function showLast() {
  const { task, frames, last } = game.episode;
  shown = frames.length - 1;
  draw();
  if (last.grade) byId("play").scrollIntoView();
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
  const { action, words } = script.moves[0];
  await game.play(action, { sent: game.draft.copy(), byHand: false, words });
  script.moves.shift();
  if (!script.moves.length || game.episode.last.done) await endScript();
  else showLast();
}

// A run's episode may stop before its end, and was then graded as it stood.
async function endScript() {
  const { recorded } = script;
  const { episode } = game;
  script = null;
  try {
    if (recorded && !episode.last.done) await episode.gradeAsItStands();
    episode.last.recorded = recorded;
  } finally {
    showLast();
  }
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
    fill(byId("result"), frame.grade && result(frame, task, params, (text) => withNames(text, task, frame)));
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

async function replay(recorded) {
  const { task_id, task_version, seed, split, seal_id, options } = recorded.replay;
  if (!(await open(pick({ task_id, task_version, seed, split, seal_id, options }), { afresh: true }))) return;
  const moves = await movesOf(recorded, (replies) => game.episode.asPlayed(replies));
  script = { source: run.player, moves, recorded };
  if (moves.length) draw();
  else await endScript();
}

function onSubmit(id, handle) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle(event.target.elements);
  });
}

onSubmit("sign-in", ({ token }) => attempt(() => signIn(token.value)));
onSubmit("retry", () => attempt(load));
onSubmit("watch", ({ policy }) => openPicked({ then: () => watch(policy.value) }));
onSubmit("run", () => attempt(() => replay(chosenEpisode(run))));
onSubmit("case", () => openPicked({ startsAgain: true }));
for (const select of byId("case").querySelectorAll("select")) {
  select.addEventListener("change", () => openPicked());
}
picker.shuffle.addEventListener("click", () => {
  picker.seed.value = Math.floor(Math.random() * 100_000);
  openPicked();
});
byId("share").addEventListener("click", copyLink);
byId("waiting").querySelector("button").addEventListener("click", stopWaiting);
byId("run-file").addEventListener("change", ({ target }) => attempt(() => openRun(target)));
byId("play-one").addEventListener("click", () => onFrame(game.episode.last, () => script && playScripted()));
byId("play-all").addEventListener("click", playOrPause);
addEventListener("hashchange", () => attempt(load));

attempt(load);
