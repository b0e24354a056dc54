// What the sections of the settings page share. A change closes the table and opens it again.

import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get, put, Refusal } from "../parts/http.js";
import { reporting, toast } from "../parts/toast.js";

/**
 * @typedef {{table: string, lan: boolean, rules: Record<string, any>, video_gb: number}} Settings
 * @typedef {{settings: Settings, folder: string, opening: string, notice: string | null}} SettingsView
 */

const POLL_MS = 300;
const PATIENCE_MS = 90_000;

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {string} id
 * @param {string} title
 * @param {...unknown} content
 */
export function section(id, title, ...content) {
  return h("section.card.stack", { id, "aria-label": title }, h("h2", title), content);
}

/**
 * @param {(form: HTMLFormElement) => unknown} submit
 * @param {string} verb
 * @param {...unknown} fields
 */
export function form(submit, verb, ...fields) {
  const onsubmit = reporting((/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    return submit(/** @type {HTMLFormElement} */ (event.target));
  });
  return h("form.stack", { onsubmit }, fields, h(".row", h("button", { type: "submit" }, verb)));
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 * @param {() => unknown} action
 */
export function confirmThen(question, consequence, verb, action) {
  openForm(question, h("p", consequence), verb, action);
}

/** @param {Partial<Settings>} change */
export async function save(change) {
  await reopened(await put("/api/settings", change));
}

/**
 * Waits for the table's next opening, and tells the page with a "reopened" event.
 * @param {SettingsView} closing
 */
export async function reopened(closing) {
  toast("info", "Opening the table again. This takes a few seconds.");
  main.inert = true;
  try {
    const view = await nextOpening(closing.opening);
    toast("good", view.notice ? "The table is open again." : "Saved.");
    main.dispatchEvent(new CustomEvent("reopened", { detail: view }));
  } finally {
    main.inert = false;
  }
}

/**
 * @param {string} opening
 * @returns {Promise<SettingsView>}
 */
async function nextOpening(opening) {
  const deadlineMs = performance.now() + PATIENCE_MS;
  while (performance.now() < deadlineMs) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const view = await get("/api/settings").catch((error) => {
      if (error.status === 401) throw error;
    });
    if (view && view.opening !== opening) return view;
  }
  throw new Refusal("The table does not answer this device. Look at skyjudge’s window on the table’s computer.");
}
