// Families of the game's phases. A play's `call` uses the same names for the kicks.

export const KICKOFFS = ["kickoff", "onside"];
export const KICKS = [...KICKOFFS, "punt"];
export const SNAPS = ["scrimmage", "two_point"];
/** The phases in which the board is switched on. */
export const RUNS = [...SNAPS, ...KICKS];
export const DOWNS = ["scrimmage", "punt", "field_goal"];
export const PLAYS = [...RUNS, "field_goal", "extra_point"];
export const NOBODY_HAS_THE_BALL = ["toss", "overtime_toss", "final", "confirmed"];
