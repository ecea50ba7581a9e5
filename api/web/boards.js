// The boards, by the name that `/tasks` gives. A world without one is played as text.
//
// A board is a function of:
//   task, params   the entry of `/tasks`, and the case's reset parameters
//   frames, frame  the steps up to the one on show, and that one
//   live           whether a move can be made from it
//   draft          the unsent entries; an empty one on other steps
//   view           a place for sort orders and open sections
//   act            plays an action, with what the board's rules say of it (see `playByHand`)

import * as advisor from "./advisor.js";
import * as grants from "./grants.js";
import * as musters from "./musters.js";
import * as permits from "./permits.js";
import * as text from "./text.js";
import * as village from "./village.js";

const BOARDS = new Map(Object.entries({ village, advisor, permits, grants, musters }));

export const boardOf = (task) => BOARDS.get(task.board) ?? text;

// A sentence from the server, with names in place of the ids that the board knows.
export const withNames = (sentence, task, { observation }) =>
  boardOf(task).withNames?.(sentence, observation) ?? sentence;
