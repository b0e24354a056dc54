// Files made of a disputed play: its record as a clip or a sheet, and the call saved as a test case.

import { button, field, selectField } from "../parts/controls.js";
import { closeDialog, openDialog, openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { download, get } from "../parts/http.js";
import { inOrder } from "../parts/men.js";
import { toast } from "../parts/toast.js";
import { wantsInches } from "../parts/units.js";
import { capital, titleOf } from "../parts/words.js";

/** @typedef {import("./stored-play.js").StoredPlay} StoredPlay */

/** @type {[string, string, number][]} */
const RECORD = [
  ["coaches", "Coaches", 130],
  ["down", "Down and distance", 80],
  ["decision", "The referee's decision", 130],
  ["reason", "The reason", 500],
];
const ENDINGS = ["tackle", "sack", "touchdown", "out_of_bounds", "safety", "fumble", "down", "dead_ball"];
/** What was typed for each play, so that the sheet and the clip need not be filled in twice. */
const typed = new Map();

/**
 * @param {StoredPlay} stored
 * @param {number} frame
 * @param {number | null} defender the man whose gap was plotted
 */
export async function openExports(stored, frame, defender) {
  const known = await get(`${stored.path}/record`);
  const fields = RECORD.map(([name, label, maxlength]) =>
    known[name]
      ? h("p", h("span.soft", `${label}: `), known[name])
      : field(label, name, { maxlength, value: typed.get(stored.path)?.[name] }),
  );
  const form = h("form.stack", { onsubmit: (/** @type {Event} */ event) => event.preventDefault() }, fields);
  const save = (/** @type {string} */ route, /** @type {string} */ extension) => () => {
    const entered = Object.fromEntries([...new FormData(form)].map(([name, text]) => [name, String(text)]));
    const query = new URLSearchParams({ ...entered, frame: String(frame), inches: String(wantsInches()) });
    if (defender !== null) query.set("defender", String(defender));
    typed.set(stored.path, entered);
    return saving(`${stored.path}/${route}?${query}`, `${stored.fileName}.${extension}`);
  };
  const plotted = defender === null ? "" : `, and show how near ${stored.nameOf(defender)} came`;
  openDialog(
    "Export this dispute",
    form,
    h("p.soft", `Both are made around frame ${frame}${plotted}.`),
    h(
      ".offers",
      button("Video clip", save("clip", "mp4"), { icon: "play" }),
      button("One-page sheet", save("sheet", "html"), { icon: "download" }),
    ),
  );
}

/** @param {StoredPlay} stored */
export function openSaveCall(stored) {
  const { result } = stored.detail.judgement;
  const kinds = [...new Set([...ENDINGS, result.kind, "no_call"])];
  /** @type {{id: number, team: string, y_mm: number}[]} */
  const men = stored.menAt(result.frame);
  const team = men.find((man) => man.id === result.carrier)?.team;
  const opponents = men.filter((man) => man.team !== team);
  // Nothing is chosen beforehand: an answer that only repeats the camera's is no evidence.
  const endings = kinds.map((kind) => [kind, kind === "no_call" ? "Nothing ended the play" : titleOf(kind)]);
  const defenders = inOrder(opponents, (id) => stored.nameOf(id)).map(({ id }) => [id, capital(stored.nameOf(id))]);
  const fields = [
    h("p", "This makes one file, with the clip and what you say was right. Nothing is sent anywhere."),
    selectField("How the play really ended", "kind", [["", "Choose"], ...endings], "", { required: true }),
    selectField("By whom", "by", [["", "Nobody, or not sure"], ...defenders], ""),
    field("A note", "note", { maxlength: 500 }),
  ];
  openForm("Save this call", fields, "Save", (/** @type {Record<string, string>} */ right) => {
    const query = new URLSearchParams(Object.entries(right).filter(([, text]) => text));
    return saving(`${stored.path}/saved-call?${query}`, `${stored.fileName}.call.zip`);
  });
}

/**
 * @param {string} path
 * @param {string} name
 */
async function saving(path, name) {
  closeDialog();
  toast("info", "Making the file. It will be among this browser's downloads.");
  await download(path, name);
}
