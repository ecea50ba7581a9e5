// The parts of the page that are the same in every world.

import { button, byId, chip, fill, foldable, html } from "./dom.js";
import { ownOptions } from "./link.js";
import { asPlayed, count } from "./wording.js";

// Laying out a wordy episode's whole history at every step would freeze the page.
const LONGEST_COMMAND_SHOWN = 20_000;

const textBox = (text, properties) => html("pre", { tabindex: 0, ...properties }, text);

// A model's words stand apart from the action, since they may hold drafts that were never played.
const reasoningOf = ({ reasoning } = {}) =>
  Boolean(reasoning) && [html("h4", {}, "Its reasoning"), html("p", { class: "said", tabindex: 0 }, reasoning)];

const wholeReply = ({ reply } = {}) =>
  Boolean(reply) && html("details", {}, html("summary", {}, "Its whole reply"), textBox(reply));

// The panel's buttons are never rebuilt, so a press on Pause can't fall between two drawings.
export function drawScript(script) {
  byId("script").hidden = !script;
  if (!script) return;
  const { action, words } = script.moves[0];
  fill(byId("script-title"), `Next move of ${script.source}`, chip(`${script.moves.length} to go`));
  fill(byId("play-all"), script.isPlaying ? "Pause" : "Play to the end");
  fill(
    byId("script-move"),
    reasoningOf(words),
    html("h4", {}, "The action"),
    textBox(asPlayed(action), { id: "next-action" }),
    wholeReply(words),
  );
}

// The message's first paragraph tells a model how to write an action, which a board does for a person.
const messageOf = ({ observation: { message } }) => message.replace(/^.*?\n\n/s, "");

// What the last step added to the rules that the episode began with.
export function news(frames) {
  const known = new Set(messageOf(frames[0]).split("\n"));
  return messageOf(frames.at(-1)).split("\n").filter((line) => !known.has(line));
}

// The server tells the pass mark only of a task's newest version.
export const passMark = (task, params) => (params.task_version === task.version ? task.success_threshold : null);

// A task's description is of its usual setting, which a level or other options may change.
export const descriptionOf = ({ task, params }) => (Object.keys(params.options ?? {}).length ? null : task.description);

export const stepsLeft = (observation) => observation.max_steps - observation.step_number;

export function boardHeading(title, brief, { task, params, frames, frame, view }, { hasRules = true } = {}) {
  const { observation, done } = frame;
  const options = Object.keys(ownOptions(params));
  const mark = passMark(task, params);
  const facts = [
    chip(done ? "Finished" : `${stepsLeft(observation)} of ${count(observation.max_steps, "step")} left`),
    mark === null ? chip(`Version ${params.task_version}`, "warn") : chip(`Pass mark ${mark}`),
    task.based_on && chip(`Based on ${task.based_on}`),
    options.length > 0 && chip(`Own options: ${options.join(", ")}`),
  ];
  return [
    html("div", { class: "heading wraps" }, html("h2", {}, title), html("p", {}, facts)),
    brief && html("p", { class: "muted" }, brief),
    hasRules && foldable(view, "The full rules", html("p", { class: "lines" }, messageOf(frames[0]))),
  ];
}

export function inspector(episode, shown, show, copy) {
  const frame = episode.frames[shown];
  const command = episode.curlFor(shown);
  const steps = episode.frames.map(({ observation }, index) =>
    button(index ? String(index) : "Start", () => show(index), {
      "data-key": `step ${index}`,
      "aria-label": index ? `Step ${index}${observation.error ? ", refused" : ""}` : "The start",
      "aria-current": index === shown && "step",
      class: observation.error && "refused",
    }),
  );
  return [
    html("h2", {}, "What a model sees"),
    html("div", { class: "steps" }, steps),
    shown > 0 && [
      reasoningOf(frame.words),
      html("h3", {}, "The action played", chip(`reward ${frame.reward.toFixed(3)}`)),
      textBox(asPlayed(frame.action), { id: "action" }),
      wholeReply(frame.words),
    ],
    html("h3", {}, shown ? "What came back" : "The first observation"),
    textBox(frame.text, { id: "text-view", class: "tall" }),
    html("h3", {}, "The same with curl", button("Copy", () => copy(command), { class: "small" })),
    command.length > LONGEST_COMMAND_SHOWN
      ? html("p", { class: "muted" }, "This command is too long to show. Copy it, and run it from a file.")
      : textBox(command, { id: "curl" }),
  ];
}
