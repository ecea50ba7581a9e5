// The parts of the page that are the same in every world.

import { bar, button, byId, chip, fill, foldable, html } from "./dom.js";
import { ownOptions } from "./link.js";
import { asText, count, words } from "./wording.js";

// Laying out a wordy episode's whole history at every step would freeze the page.
const LONGEST_COMMAND_SHOWN = 20_000;

export function result({ grade, metadata }, task, named) {
  const parts = Object.entries(grade).filter(([name]) => name.endsWith("_score") && name !== "grader_score");
  const verdict = metadata.success ? chip("Success", "good") : chip("Not a success", "bad");
  const part = ([name, score]) =>
    html(
      "p",
      { class: "part" },
      html("span", {}, words(name.replace(/_score$/, ""))),
      bar(score),
      html("b", {}, score.toFixed(2)),
    );
  return html(
    "div",
    { class: "card result" },
    html(
      "div",
      {},
      html("h2", {}, "Score"),
      html("output", { id: "score", "data-exact": grade.total_reward }, grade.total_reward.toFixed(3)),
      html("p", {}, verdict, metadata.truncated && chip("Out of steps")),
      html("p", { class: "muted" }, `The pass mark is ${task.success_threshold}, and the best possible is 1.`),
    ),
    html("div", {}, parts.map(part)),
    grade.explanation.length > 0 &&
      html(
        "div",
        { id: "explanation" },
        html("h3", {}, "Where points were lost"),
        html("ul", {}, grade.explanation.map(({ text }) => html("li", {}, named(text)))),
      ),
  );
}

// The panel's buttons are never rebuilt, so a press on Pause can't fall between two drawings.
export function drawScript(script) {
  byId("script").hidden = !script;
  if (!script) return;
  const { action, answer, said, reasoning } = script.moves[0];
  const quoted = (title, text) => text && [html("h4", {}, title), html("p", { class: "said", tabindex: 0 }, text)];
  fill(byId("script-title"), `Next move of ${script.source}`, chip(`${script.moves.length} to go`));
  fill(byId("play-all"), script.isPlaying ? "Pause" : "Play to the end");
  fill(
    byId("script-move"),
    quoted("Its reasoning", reasoning),
    quoted("What it said", said),
    html("pre", { tabindex: 0 }, answer ?? asText(action)),
  );
}

// What the last step added to the rules that the episode began with.
export function news(frames) {
  const known = new Set(frames[0].observation.message.split("\n"));
  return frames.at(-1).observation.message.split("\n").filter((line) => !known.has(line));
}

export const stepsLeft = (observation) => observation.max_steps - observation.step_number;

export function boardHeading(title, brief, { task, params, frames, frame, view }, { hasRules = true } = {}) {
  const { observation, done } = frame;
  const options = Object.keys(ownOptions(params));
  const facts = [
    chip(done ? "Finished" : `${stepsLeft(observation)} of ${count(observation.max_steps, "step")} left`),
    chip(`Pass mark ${task.success_threshold}`),
    params.task_version !== task.version && chip(`Version ${params.task_version}`, "warn"),
    task.based_on && chip(`Based on ${task.based_on}`),
    options.length > 0 && chip(`Own options: ${options.join(", ")}`),
  ];
  return [
    html("div", { class: "heading wraps" }, html("h2", {}, title), html("p", {}, facts)),
    html("p", { class: "muted" }, brief),
    hasRules && foldable(view, "The full rules", html("p", { class: "lines" }, frames[0].observation.message)),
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
      html("h3", {}, "The action", chip(`reward ${frame.reward.toFixed(3)}`)),
      html("pre", { id: "action", tabindex: 0 }, asText(frame.action)),
    ],
    html("h3", {}, shown ? "The reply" : "The first observation"),
    html("pre", { id: "text-view", class: "tall", tabindex: 0 }, frame.text),
    html("h3", {}, "The same with curl", button("Copy", () => copy(command), { class: "small" })),
    command.length > LONGEST_COMMAND_SHOWN
      ? html("p", { class: "muted" }, "This command is too long to show. Copy it, and run it from a file.")
      : html("pre", { id: "curl", tabindex: 0 }, command),
  ];
}
