// The parts of the page that are the same in every world.

import { bar, button, chip, html, words } from "./dom.js";

const asText = (action) => (typeof action === "string" ? action : JSON.stringify(action));

export function result({ grade, metadata }, task) {
  const parts = Object.entries(grade).filter(
    ([name]) => name.endsWith("_score") && name !== "grader_score",
  );
  const verdict = metadata.success ? chip("Success", "good") : chip("Not a success", "bad");
  return html(
    "div",
    { class: "card result" },
    html(
      "div",
      {},
      html("h2", {}, "Score"),
      html("output", { id: "score", "data-exact": grade.total_reward }, grade.total_reward.toFixed(3)),
      html("p", {}, verdict, metadata.truncated && chip("Out of steps")),
      html("p", { class: "muted" }, `${task.name}. The best possible is 1.`),
    ),
    html(
      "div",
      {},
      parts.map(([name, score]) =>
        html(
          "p",
          { class: "part" },
          html("span", {}, words(name.replace(/_score$/, ""))),
          bar(score),
          html("b", {}, score.toFixed(2)),
        ),
      ),
      grade.penalties.map((penalty) => html("p", { class: "penalty" }, penalty)),
    ),
  );
}

export function script({ source, moves }, next, all) {
  const { action, said } = moves[0];
  return html(
    "div",
    { class: "card script" },
    html("h3", {}, `Next move of ${source}`, chip(`${moves.length} to go`)),
    said && html("p", { class: "said" }, said),
    html("pre", { tabindex: 0 }, asText(action)),
    html(
      "div",
      { class: "controls" },
      button("Play it", next, { class: "primary" }),
      moves.length > 1 && button("Play to the end", all),
      html("span", { class: "muted" }, "Or take over, with a move of your own."),
    ),
  );
}

// What the last step added to the rules that the episode began with.
export function news(frame, first) {
  const known = new Set(first.observation.message.split("\n"));
  return frame.observation.message.split("\n").filter((line) => !known.has(line));
}

export function boardHeading(title, brief, { observation, done }, first) {
  const left = observation.max_steps - observation.step_number;
  return [
    html(
      "div",
      { class: "heading" },
      html("h2", {}, title),
      chip(done ? "Finished" : `${left} of ${observation.max_steps} steps left`),
    ),
    html("p", { class: "muted" }, brief),
    html(
      "details",
      {},
      html("summary", {}, "The full rules"),
      html("p", { class: "lines" }, first.observation.message),
    ),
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
    html("pre", { id: "curl", tabindex: 0 }, command),
  ];
}
