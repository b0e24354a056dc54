// What every part of the referee's page shares: the link to the table, and which view is open.

import { post } from "./parts/http.js";
import { Link } from "./parts/link.js";

export const link = new Link({ pictures: true });

/** Enters an action in the game's log. `seq` is the state that the referee saw when deciding. */
export async function act(action, seq = link.table.game.seq) {
  link.takeAnswer(await post(`/api/actions?seq=${seq}`, action));
}

/** A view has `element` and `render()`, and may have `leave()` and `showPicture(picture)`. */
export const views = { home: null, current: null };

export function openView(view) {
  // The tablet's back gesture leads to the live view rather than off the page.
  if (view !== views.home && !history.state) history.pushState({ away: true }, "");
  views.current?.leave?.();
  views.current = view;
  document.querySelector("main").replaceChildren(view.element);
  link.onChange();
  link.askForPicture();
}

export function goLive() {
  if (views.current !== views.home) openView(views.home);
}

addEventListener("popstate", goLive);
