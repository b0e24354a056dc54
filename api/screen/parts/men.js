// The order in which men are listed: the offense first, then by role, then from left to right.

const ROLES = [
  ...["returner", "quarterback", "running back", "wide receiver", "end", "center", "guard", "tackle", "punter"],
  ...["lineman", "linebacker", "cornerback", "safety"],
];
const PLACES = [
  ...["the left", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"],
  ...["middle", "right"],
];

/**
 * @template {{id: number, team: string, y_mm: number}} Man
 * @param {Man[]} men
 * @param {(id: number) => string} nameOf
 */
export function inOrder(men, nameOf) {
  const key = (/** @type {Man} */ man) => {
    const name = nameOf(man.id);
    const role = ROLES.findIndex((one) => name.endsWith(one));
    const place = PLACES.findIndex((one) => name.includes(one));
    return [Number(man.team !== "offense"), role < 0 ? ROLES.length : role, place, -man.y_mm];
  };
  return [...men].sort((one, other) => {
    const [first, second] = [key(one), key(other)];
    return first.map((value, index) => value - second[index]).find(Boolean) ?? 0;
  });
}
