// The score card: the score, what each part and penalty cost, and the grader's reasons.

import { bar, chip, html } from "./dom.js";
import { passMark } from "./panels.js";
import { words } from "./wording.js";

// `recorded` is the run file's line, if this is the end of a replay.
export function result({ grade, done, metadata, recorded }, task, params, named) {
  const mark = passMark(task, params);
  const fallsShort = grade.total_reward >= mark && !grade.success;
  const differs = recorded && recorded.score !== grade.total_reward;
  return html(
    "div",
    { class: "card result" },
    html(
      "div",
      {},
      html("h2", {}, "Score"),
      html("output", { id: "score", "data-exact": grade.total_reward }, grade.total_reward.toFixed(3)),
      html(
        "p",
        {},
        grade.success ? chip("Success", "good") : chip("Not a success", "bad"),
        done && metadata.truncated && chip("Out of steps"),
        recorded?.context_full && chip("Cut short by a full context", "warn"),
      ),
      !done && html("p", { class: "muted" }, "The episode was graded as it stood."),
      mark !== null && html("p", { class: "muted" }, `The pass mark is ${mark}.`, fallsShort && " Success also needs every part of the job."),
      differs && html("p", { class: "notice" }, `The run file has another score: ${recorded.score.toFixed(3)}.`),
    ),
    grade.costs.length || grade.total_reward === 1 ? costs(grade) : parts(grade),
    grade.explanation.length > 0 &&
      html(
        "div",
        { id: "explanation" },
        html("h3", {}, "Where points were lost"),
        html("ul", {}, grade.explanation.map(({ text }) => html("li", {}, named(text)))),
      ),
  );
}

function costs({ costs: given, total_reward: score }) {
  const all = given.filter(({ points }) => points).sort((a, b) => b.points - a.points);
  const row = (name, figure, share) =>
    html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, share > 0 && bar(share, "bad")), html("td", {}, figure));
  // It is the running total that is rounded, so that the figures add up as they are shown.
  let left = 1;
  const cost = ({ name, points }, place) => {
    const before = left.toFixed(3);
    left = place === all.length - 1 ? score : left - points;
    const shown = before - left.toFixed(3);
    return shown !== 0 && row(name, `${shown > 0 ? "−" : "+"}${Math.abs(shown).toFixed(3)}`, shown);
  };
  const [best, last] = [row("The best possible", "1.000"), row("This score", score.toFixed(3))];
  return html("table", { id: "costs" }, best, all.map(cost), last);
}

// For a world that doesn't say what each part cost.
function parts(grade) {
  const scores = Object.entries(grade).filter(([name]) => name.endsWith("_score") && name !== "grader_score");
  const part = ([name, score]) =>
    html("p", { class: "part" }, html("span", {}, words(name.replace(/_score$/, ""))), bar(score), score.toFixed(2));
  return html("div", {}, scores.map(part), grade.penalties.map((penalty) => html("p", { class: "penalty" }, penalty)));
}
