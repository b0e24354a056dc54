// The page for judging a video: choosing one, and then the one that the address names.

import { button, field, note } from "../parts/controls.js";
import { closeDialog } from "../parts/dialog.js";
import { h, show } from "../parts/dom.js";
import { get, Refusal } from "../parts/http.js";
import { listenForShortcuts } from "../parts/keys.js";
import { sendFile } from "../parts/sending.js";
import { StoredVideo } from "./stored-video.js";
import { VideoView } from "./view.js";

const BOARD_KEY = "skyjudge.board";
const MOST_BYTES = 1e9;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {VideoView | null} */
let view = null;

async function route() {
  const key = location.hash.slice(1);
  view?.leave();
  view = null;
  closeDialog();
  try {
    if (!key) return await showChoosing("");
    const stored = await StoredVideo.open(await get(`/api/videos/${encodeURIComponent(key)}`));
    if (location.hash.slice(1) !== key) return;
    view = new VideoView(stored);
    main.replaceChildren(view.element);
    await view.begin();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    history.replaceState(null, "", location.pathname);
    await showChoosing(error.message);
  }
}

/** @param {string} problem */
async function showChoosing(problem) {
  const status = h(".stack", { role: "alert" }, problem && note("bad", problem));
  const board = field("Goal line to goal line, by the width between the sidelines", "board", {
    placeholder: "29 1/2 x 16 1/2 in",
    maxlength: 60,
    value: localStorage.getItem(BOARD_KEY),
  });
  const choosers = h(".stack");
  /** @param {File} video */
  async function bring(video) {
    const progress = h("progress", { "aria-label": "Sent" });
    const measures = board.querySelector("input").value.trim();
    const query = new URLSearchParams({ name: video.name.slice(-200) || "video", board: measures });
    status.replaceChildren(h("p", `Sending ${video.name}, and looking for the field.`), progress);
    choosers.inert = true;
    try {
      if (video.size > MOST_BYTES) throw new Refusal("The video is over 1 GB. Trim it to the one play.");
      const { id } = await sendFile(`/api/videos?${query}`, video, (share) => (progress.value = share));
      localStorage.setItem(BOARD_KEY, measures);
      location.hash = id;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      status.replaceChildren(note("bad", error.message));
    } finally {
      choosers.inert = false;
    }
  }
  choosers.append(chooser("Choose a video", bring, false));
  if (matchMedia("(pointer: coarse)").matches) choosers.append(chooser("Film a play", bring, true));
  const earlier = h(".stack");
  const advice = "One play, filmed from above. It may be hand-held, start late, or show only part of the field.";
  const measured = h("details", { open: Boolean(localStorage.getItem(BOARD_KEY)) });
  measured.append(h("summary", "The board's size, if you have measured it"), board);
  main.replaceChildren(h(".bringing.stack", h("p", advice), choosers, status, measured, earlier));
  showEarlier(earlier, await get("/api/videos").catch(() => []));
}

/**
 * @param {string} label
 * @param {(video: File) => void} bring
 * @param {boolean} films whether it opens the camera rather than the files
 */
function chooser(label, bring, films) {
  const onchange = () => {
    const [video] = input.files;
    input.value = "";
    if (video) bring(video);
  };
  const kinds = films ? { accept: "video/*", capture: "environment" } : { accept: "video/*,image/*,.mkv,.mts,.heic" };
  const input = h("input", { type: "file", hidden: true, onchange, ...kinds });
  const opener = button(label, () => input.click(), { look: films ? "" : "primary", icon: films ? "camera" : "play" });
  opener.classList.add("chooser");
  return h(".stack", opener, input);
}

/**
 * @param {HTMLElement} place
 * @param {{id: string, name: string, added_s: number}[]} videos
 */
function showEarlier(place, videos) {
  const rows = videos.map(({ id, name, added_s: addedS }) => {
    const added = new Date(addedS * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return h("a.button.choice", { href: `#${id}` }, h("b.grow", name), h("span.soft.small", added));
  });
  show(place, rows.length > 0 && [h("h3", "Judged earlier"), rows]);
}

addEventListener("hashchange", route);
listenForShortcuts();
route();
