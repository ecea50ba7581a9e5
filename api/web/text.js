// The board of any other world: its text view, and a box for the reply.

import { html, move } from "./dom.js";
import { boardHeading, descriptionOf } from "./panels.js";
import { asPlayed } from "./wording.js";

export function board(context) {
  const { task, frames, frame, live, draft, act } = context;
  const turn = (played) => [
    played.action !== undefined && html("p", { class: "said" }, asPlayed(played.action)),
    html("pre", { class: "whole", "data-news": played === frame }, played.text),
  ];
  const oninput = ({ target }) => draft.set("reply", "text", target.value || undefined);
  const typed = () => draft.get("reply", "text") ?? "";
  const send = () => act(typed(), { uses: ["reply"], stops: [!typed().trim() && "Type an action first."] });
  return html(
    "div",
    { class: "card" },
    boardHeading(task.name, descriptionOf(context), context, { hasRules: false }),
    frames.map(turn),
    live && [
      html("label", { for: "reply" }, "Your action, as a model would write it"),
      html("textarea", { id: "reply", rows: 3, "data-key": "reply", oninput }, typed()),
      html("div", { class: "controls" }, move("Send this step", send, { class: "primary" })),
    ],
  );
}
