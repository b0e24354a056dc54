// Adding a video from the browser. It goes by XMLHttpRequest, since fetch does not tell how far an upload is.

import { field } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { Refusal } from "../parts/http.js";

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
      await then(await send(video, new URLSearchParams([["name", video.name], ...given]), progress));
    } finally {
      [form.inert, progress.hidden] = [false, true];
    }
  });
}

function send(video, query, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `/api/review/videos?${query}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onerror = () => reject(new Refusal("The video did not arrive. Check the connection and try again."));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Refusal(request.response?.message ?? `Error ${request.status}.`, request.status));
    };
    request.send(video);
  });
}
