// Adding a video from the browser.

import { field } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { Refusal } from "../parts/http.js";
import { sendFile } from "../parts/sending.js";

/** `then(queue)` is called once the video has arrived. */
export function openUpload(largestBytes, then) {
  const limit = `${largestBytes / 1e9} GB`;
  const progress = h("progress", { hidden: true, "aria-label": "Sent" });
  const fields = [
    field(`A video of up to ${limit}`, "video", { type: "file", accept: "video/*,.mkv,.mts,.m2ts", required: true }),
    h(
      ".columns",
      field("Coach at the left goal", "home", { placeholder: "Home", maxlength: 60 }),
      field("Coach at the right goal", "away", { placeholder: "Away", maxlength: 60 }),
    ),
    field("Board, if known", "board", { placeholder: "750 x 420", maxlength: 60 }),
    progress,
  ];
  const form = openForm("Add a video", h(".stack.upload", fields), "Add", async ({ video, ...typed }) => {
    if (video.size > largestBytes) throw new Refusal(`The video is over ${limit}. Use “skyjudge review” for it.`);
    const given = Object.entries(typed).filter(([, text]) => text.trim());
    [form.inert, progress.hidden] = [true, false];
    try {
      const query = new URLSearchParams([["name", video.name], ...given]);
      await then(await sendFile(`/api/review/videos?${query}`, video, (share) => (progress.value = share)));
    } finally {
      [form.inert, progress.hidden] = [false, true];
    }
  });
}
