// One episode, with every step kept so that it can be looked at again.

import { call, curl, randomId } from "./server.js";

// Made anew for each page, so that even a duplicated tab has sessions of its own.
const SESSION = randomId();
const TEXT_SESSION = randomId();

addEventListener("pagehide", () => {
  for (const session of [SESSION, TEXT_SESSION]) {
    call("DELETE", "session", { session }).catch(() => {}); // Or it expires by itself.
  }
});

export class Episode {
  frames = [];
  // False whenever the server's session might not be at this episode's last step.
  #inStep = false;

  constructor(task, params) {
    this.task = task;
    this.params = { ...params, task_id: task.task_id };
  }

  get last() {
    return this.frames.at(-1);
  }

  get actions() {
    return this.frames.slice(1).map((frame) => frame.action);
  }

  async start() {
    const { observation } = await this.#reset(SESSION, "json", []);
    this.frames = [{ observation, done: false, text: await this.#text([]) }];
    this.#inStep = true;
  }

  async step(action) {
    const actions = [...this.actions, action];
    const reply = await this.#play(action).catch((error) => {
      if (error.code !== "no_episode") throw error;
      return this.#play(action); // The session expired while the player was thinking.
    });
    const frame = { ...reply, action, text: await this.#text(actions) };
    if (reply.done) frame.grade = await call("POST", "grader", { body: { ...this.params, actions } });
    this.frames.push(frame);
    this.#inStep = true;
  }

  // The moves that a scripted policy would make from here.
  async movesOf(policy) {
    const body = { ...this.params, actions: this.actions, policy };
    return (await call("POST", "rollout", { body })).actions;
  }

  curlFor(index) {
    const world = this.task.world;
    return index === 0
      ? curl(`${world}/reset`, { ...this.params, view: "text" })
      : curl(`${world}/step`, { action: this.frames[index].action });
  }

  async #play(action) {
    if (!this.#inStep) await this.#reset(SESSION, "json", this.actions);
    this.#inStep = false;
    return this.#step(SESSION, action);
  }

  // The text view of the last of these actions, from a second session that replays them.
  async #text(actions) {
    let reply = await this.#reset(TEXT_SESSION, "text", actions.slice(0, -1));
    if (actions.length) reply = await this.#step(TEXT_SESSION, actions.at(-1));
    return reply.observation.text;
  }

  #reset(session, view, actions) {
    const body = { ...this.params, view, actions };
    return call("POST", `${this.task.world}/reset`, { session, body });
  }

  #step(session, action) {
    return call("POST", `${this.task.world}/step`, { session, key: randomId(), body: { action } });
  }
}
