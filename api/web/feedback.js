// How the page answers a press: one job at a time, with messages and questions in words.

import { byId, fill, html } from "./dom.js";

const NOTICE_MS = 4000;
// The usual limits between the two clicks of a double click.
const [DOUBLE_CLICK_MS, DOUBLE_CLICK_PX] = [500, 5];

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
export const complain = (text) => fill(byId("problem"), text);

let queue = Promise.resolve();
let noticeTimer = 0;
let holds = 0;

export function attempt(job) {
  queue = queue.then(async () => {
    document.body.setAttribute("aria-busy", "true");
    complain();
    try {
      await job();
    } catch (error) {
      complain(error.message);
      if (error.code === "unauthorized") askForToken();
    }
    document.body.removeAttribute("aria-busy");
  });
  holdMovesUntil(queue);
  return queue;
}

export function askForToken() {
  byId("sign-in").hidden = false;
  byId("sign-in").elements.token.focus();
  byId("sign-in").elements.token.select();
}

export function tell(text) {
  fill(byId("notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(byId("notice")), NOTICE_MS);
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    tell("Copied.");
  } catch {
    // After any job that is waiting, which would clear the message.
    attempt(() => complain(`This browser would not copy it. Here it is: ${text}`));
  }
}

// Whether the player goes ahead in spite of the warnings. With none, nothing is asked.
export async function agrees(warnings, label) {
  if (!warnings.length) return true;
  const dialog = byId("question");
  const [no, yes] = dialog.querySelectorAll("button");
  fill(byId("warnings"), warnings.map((warning) => html("p", {}, warning)));
  fill(yes, label);
  // The rest of the double click that opened the question must not answer it.
  yes.disabled = true;
  pause(DOUBLE_CLICK_MS).then(() => (yes.disabled = false));
  no.onclick = () => dialog.close("no");
  yes.onclick = () => dialog.close("yes");
  dialog.returnValue = "no";
  dialog.showModal();
  await new Promise((resume) => (dialog.onclose = resume));
  holdMovesUntil(pause(DOUBLE_CLICK_MS));
  return dialog.returnValue === "yes";
}

// Buttons that play a move carry `data-move`. After a press they all rest, until the server has
// answered and a double click is over: by then the pointer may be over another button.
async function holdMovesUntil(settled) {
  holds += 1;
  markMoves();
  await settled;
  holds -= 1;
  markMoves();
}

export function markMoves() {
  for (const move of document.querySelectorAll("[data-move]")) move.setAttribute("aria-disabled", holds > 0);
}

function guardMoves(event) {
  if (!event.target.closest("[data-move]")) return;
  if (holds) event.stopPropagation();
  else holdMovesUntil(pause(DOUBLE_CLICK_MS));
}

let lastOnce = null;

// A button with `data-once` moves others into its place, so the rest of its double click is dropped.
function guardDoubleClicks(event) {
  if (lastOnce && isRepeat(event, lastOnce)) event.stopImmediatePropagation();
  else lastOnce = event.target.closest("[data-once]") && { x: event.pageX, y: event.pageY, at: event.timeStamp };
}

// Not every device counts its clicks in `detail`. A key's press has 0 there, and no place.
const isRepeat = ({ detail, pageX, pageY, timeStamp }, { x, y, at }) =>
  detail > 1 || (detail === 1 && timeStamp - at < DOUBLE_CLICK_MS && Math.hypot(pageX - x, pageY - y) < DOUBLE_CLICK_PX);

addEventListener("click", guardDoubleClicks, { capture: true });
addEventListener("click", guardMoves, { capture: true });
byId("problem").addEventListener("click", () => getSelection().isCollapsed && complain());
