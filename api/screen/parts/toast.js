import { h } from "./dom.js";
import { Refusal } from "./http.js";
import { icon } from "./icons.js";

const SHOWN_MS = 6000;
const tray = document.body.appendChild(h(".toasts", { role: "alert" }));

export function toast(tone, words) {
  const message = h(`.note.${tone}`, icon(tone), words);
  tray.replaceChildren(message);
  setTimeout(() => message.remove(), SHOWN_MS);
}

/** Wraps a handler so that a refusal reaches the user, in the open dialog if there is one. */
export function reporting(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const place = document.querySelector("dialog[open] .refusal");
      if (!place) return toast("bad", error.message);
      place.replaceChildren(h(".note.bad", icon("bad"), error.message));
      place.hidden = false;
      place.scrollIntoView({ block: "nearest" });
    }
  };
}
