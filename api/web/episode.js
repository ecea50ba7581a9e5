// One episode, with every step kept so that it can be looked at again.

import { call, curl, randomId } from "./server.js";

// A session on the server, which is first brought to the frame that a move is meant for.
class Session {
  // Made anew for each page, so that even a duplicated tab has sessions of its own.
  #id = randomId();
  // The frame that the server is known to be at, if any.
  at = null;

  constructor(view) {
    this.view = view;
    addEventListener("pagehide", () => {
      call("DELETE", "session", { session: this.#id }).catch(() => {}); // Or it expires by itself.
    });
  }

  reset({ task, params, actions }) {
    this.at = null;
    return call("POST", `${task.world}/reset`, { session: this.#id, body: { ...params, view: this.view, actions } });
  }

  step(episode, action) {
    return this.#step(episode, action).catch((error) => {
      if (!["no_episode", "stale_session"].includes(error.code)) throw error;
      return this.#step(episode, action); // The session expired, or the server's store went back in time.
    });
  }

  async #step(episode, action) {
    if (this.at !== episode.last) await this.reset(episode);
    this.at = null;
    return call("POST", `${episode.task.world}/step`, { session: this.#id, key: randomId(), body: { action } });
  }
}

const BOARD = new Session("json");
const TEXT = new Session("text");
const CURL_SESSION = `curl-${randomId().slice(0, 12)}`;

export class Episode {
  frames = [];

  constructor(task, params) {
    this.task = task;
    this.params = params;
  }

  get last() {
    return this.frames.at(-1);
  }

  get actions() {
    return this.frames.slice(1).map((frame) => frame.action);
  }

  async start() {
    const { observation } = await BOARD.reset(this);
    this.#add({ observation, done: false, text: (await TEXT.reset(this)).observation.text });
  }

  // `vet` is shown the observation that the move leads to. If it objects, the move doesn't count.
  // `words` are what a model thought and wrote for it.
  async step(move, { vet, words } = {}) {
    const { last_action: action, ...reply } = await BOARD.step(this, move);
    const objection = vet?.(reply.observation);
    if (objection) throw new Error(`Not sent. ${objection}`);
    const frame = { ...reply, action, words, text: (await TEXT.step(this, action)).observation.text };
    if (reply.done) frame.grade = await this.#gradeOf([...this.actions, action]);
    this.#add(frame);
  }

  async gradeAsItStands() {
    this.last.grade = await this.#gradeOf(this.actions);
  }

  // What these replies come to, from the start of the case.
  async asPlayed(replies) {
    const trial = new Episode(this.task, this.params);
    await trial.start();
    for (const reply of replies) if (!trial.last.done) await trial.step(reply);
    return trial.actions;
  }

  // The moves that a scripted policy would make from here.
  async movesOf(policy) {
    const body = { ...this.params, actions: this.actions, policy };
    return (await call("POST", "rollout", { body })).actions;
  }

  // A step's command first restores the case and the earlier steps, so that it works alone.
  curlFor(index) {
    const [world, session] = [this.task.world, CURL_SESSION];
    const start = { ...this.params, view: "text" };
    if (index === 0) return curl(`${world}/reset`, { session, body: start });
    return [
      curl(`${world}/reset`, { session, body: { ...start, actions: this.actions.slice(0, index - 1) }, quiet: true }),
      curl(`${world}/step`, { session, body: { action: this.frames[index].action } }),
    ].join(" &&\n");
  }

  #gradeOf(actions) {
    return call("POST", "grader", { body: { ...this.params, actions } });
  }

  #add(frame) {
    this.frames.push(frame);
    BOARD.at = TEXT.at = frame;
  }
}
