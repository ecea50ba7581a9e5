// What the player has entered and not yet sent, as groups of keys with plain JSON values.

export class Draft {
  #groups;
  #changed;

  constructor(stored = [], changed = () => {}) {
    this.#groups = new Map(stored.map(([name, entries]) => [name, new Map(entries)]));
    this.#changed = changed;
  }

  get isEmpty() {
    return [...this.#groups.values()].every((group) => !group.size);
  }

  get(name, key) {
    return this.#groups.get(name)?.get(key);
  }

  entries(name) {
    return [...(this.#groups.get(name) ?? [])];
  }

  keys(name) {
    return this.entries(name).map(([key]) => key);
  }

  // `undefined` takes the entry out.
  set(name, key, value) {
    if (!this.#groups.has(name)) this.#groups.set(name, new Map());
    if (value === undefined) this.#groups.get(name).delete(key);
    else this.#groups.get(name).set(key, value);
    this.#changed();
  }

  copy(names = [...this.#groups.keys()]) {
    return names.map((name) => [name, this.entries(name)]);
  }

  // Takes out the entries of a copy that was sent, but not those edited since.
  forget(sent) {
    for (const [name, entries] of sent) {
      for (const [key, value] of entries) if (this.get(name, key) === value) this.#groups.get(name).delete(key);
    }
  }
}
