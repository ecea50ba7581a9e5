// Ids and numbers as people read them.

const ACRONYMS = /\b(aay|apl|bpl|epfo|esic|kcc|lpg|noc|nps|obc|pan|pmjay|sc|st)\b/g;

export const inWords = (text) => text.replaceAll("_", " ").replace(ACRONYMS, (acronym) => acronym.toUpperCase());

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const words = (name) => capitalised(inWords(name));

export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

export const rupees = (amount) => `₹${amount.toLocaleString("en-IN")}`;

export const listed = (items) => new Intl.ListFormat("en-IN").format(items);

export const few = (items) => listed(items.length > 5 ? [...items.slice(0, 4), `${items.length - 4} more`] : items);

export const asText = (action) => (typeof action === "string" ? action : JSON.stringify(action));

export const asPlayed = (action) => ("lost_turn" in action ? `None: the turn was lost. ${action.lost_turn}` : asText(action));
