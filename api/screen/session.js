// What every part of the referee's page shares: the link to the table, and which view is open.

import { post } from "./parts/http.js";
import { Link } from "./parts/link.js";

export const link = new Link({ pictures: true });

/** The game and the revision on the screen now. A form keeps those that it was opened on. */
export function seen() {
  return { game: link.table.game_id, seq: link.table.game.seq };
}

/** What lists the choices of the moment waits for `answered`, or it would list those of the moment before. */
export const writing = { answered: Promise.resolve() };

/** A change to the table, which is refused if the game has moved on from what its author saw. */
export function write(path, body = {}, at = seen()) {
  const sent = post(`${path}?${new URLSearchParams(at)}`, body).then((answer) => {
    if (answer.game_id) link.takeAnswer(answer);
    return answer;
  });
  writing.answered = sent.catch(() => {});
  return sent;
}

/** Enters an action in the game's log. */
export function act(action, at = seen()) {
  return write("/api/actions", action, at);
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
