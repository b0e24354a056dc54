// Saving a backup, and putting one back.

import { button, field } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { sendFile } from "../parts/sending.js";
import { reopened, section } from "./changing.js";

/** @param {import("./changing.js").SettingsView} view */
export function backupSection({ folder }) {
  // Links, so that the browser writes a day's videos straight to the disk. A refusal opens as a page.
  return section(
    "backup",
    "Backup",
    h("p.soft", `Games are kept in ${folder}. A backup has all of them, and no password.`),
    h(
      ".row",
      h("a.button", { href: "/api/backup" }, "Save a backup"),
      h("a.button", { href: "/api/backup?video=false" }, "Save one without videos"),
      button("Restore a backup", openRestore),
    ),
  );
}

function openRestore() {
  const fields = [
    h("p", "The backup takes the place of the games that are here now. Those are set aside, not deleted."),
    field("The backup", "backup", { type: "file", required: true }),
  ];
  const progress = h("progress", { hidden: true, "aria-label": "Restoring" });
  /** @param {{backup: File}} chosen */
  async function restore({ backup }) {
    [form.inert, progress.hidden] = [true, false];
    try {
      await reopened(await sendFile("/api/restore", backup, (share) => progress.setAttribute("value", `${share}`)));
    } finally {
      [form.inert, progress.hidden] = [false, true];
    }
  }
  const form = openForm("Restore a backup", [fields, progress], "Restore", restore);
}
