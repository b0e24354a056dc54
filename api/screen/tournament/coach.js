// A coach's own page: where he plays next, his games and his pool.

import { h } from "../parts/dom.js";
import { gameLine } from "./game.js";
import { standingsCard } from "./sheets.js";

/** @import { Tournament } from "./hall.js" */

/** @param {Tournament} tournament @param {string} [id] */
export function coachView(tournament, id) {
  const coach = tournament.coaches.find((one) => String(one.id) === id);
  if (!coach) {
    const byName = [...tournament.coaches].sort((first, second) => first.name.localeCompare(second.name));
    const links = byName.map((one) => h("a.button", { href: `#coach/${one.id}` }, one.name));
    return h(".stack.narrow", h("h2", "Who are you?"), h(".columns", links));
  }
  const games = tournament.matches.filter((match) => match.coaches.includes(coach.id) && !match.is_bye);
  const pool = tournament.pools.find(({ places }) => places.some((place) => place.coach === coach.id));
  return h(
    ".stack.narrow",
    h("h2", coach.name),
    h(`p.headline.${coach.is_called ? "champion" : "card"}`, { role: "status" }, coach.outlook),
    games.length > 0 &&
      h(
        "section.card.stack",
        h("h2", "Your games"),
        games.map((one) => gameLine(tournament, one)),
      ),
    pool && standingsCard(pool),
  );
}
