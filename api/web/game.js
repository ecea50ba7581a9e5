// The owner of a player's work: an episode with its unsent entries, kept in the tab by its link.

import { Draft } from "./draft.js";
import { Episode } from "./episode.js";
import { complain, tell } from "./feedback.js";
import { hashOf } from "./link.js";

const FORMAT = 1;
const store = openStore();

function openStore() {
  try {
    return sessionStorage;
  } catch {
    // As in a frame on another site, when the browser blocks third-party cookies.
    tell("This browser lets the page store nothing, so a reload will lose your games.");
    return {};
  }
}

function saved(hash) {
  const record = JSON.parse(store[hash] ?? null);
  return record?.format === FORMAT ? record : null;
}

function save(hash, fields) {
  const record = JSON.stringify({ format: FORMAT, at: Date.now(), ...fields });
  if (fits(hash, record)) return;
  for (const other of savedLinks().filter((link) => !holdsWork(link))) delete store[other];
  if (!fits(hash, record)) complain("This tab's storage is full, so a reload would lose this game. Go on in a new tab.");
}

function fits(hash, record) {
  try {
    store[hash] = record;
    return true;
  } catch {
    return false;
  }
}

const savedLinks = () => Object.keys(store).filter((hash) => hash.startsWith("#"));

// Whether the game at this link has anything of the player's own: a watched one can be watched again.
export function holdsWork(hash) {
  const record = saved(hash);
  return Boolean(record?.byHand || record?.draft.some(([, entries]) => entries.length));
}

// Their links, the latest first.
export const unfinishedGames = () =>
  savedLinks()
    .filter((hash) => holdsWork(hash) && !saved(hash).done)
    .sort((a, b) => saved(b).at - saved(a).at);

export class Game {
  #byHand;

  // Nothing is written until every move is played again, so a load that fails loses nothing.
  static async open(task, params, { afresh }) {
    const record = afresh ? null : saved(hashOf(params));
    const game = new Game(new Episode(task, params), record);
    await game.episode.start();
    for (const action of record?.played ?? []) await game.episode.step(action);
    game.#save();
    return game;
  }

  constructor(episode, record) {
    this.episode = episode;
    this.hash = hashOf(episode.params);
    this.draft = new Draft(record?.draft, () => this.#save());
    this.#byHand = record?.byHand ?? false;
  }

  // `sent` is the copy of the draft's entries that went into the action.
  async play(action, { sent, vet, byHand, words }) {
    await this.episode.step(action, { vet, words });
    this.draft.forget(sent);
    this.#byHand ||= byHand;
    this.#save();
  }

  #save() {
    const { actions: played, last } = this.episode;
    if (!played.length && this.draft.isEmpty) delete store[this.hash];
    else save(this.hash, { played, draft: this.draft.copy(), byHand: this.#byHand, done: last.done });
  }
}
