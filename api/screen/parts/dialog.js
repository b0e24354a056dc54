import { button } from "./controls.js";
import { h } from "./dom.js";
import { reporting } from "./toast.js";

/** Opens a dialog in place of any other. */
export function openDialog(title, ...content) {
  closeDialog();
  const heading = h(
    "header",
    h("h2", title),
    button("Close", closeDialog, { icon: "close", bare: true, look: "quiet" }),
  );
  const refusal = h(".refusal", { role: "alert", hidden: true });
  const dialog = h("dialog", { "aria-label": title }, h(".stack", heading, refusal, content));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

/** A dialog that hands its fields to `submit` by name. If that is refused, it stays open with the reason. */
export function openForm(title, fields, verb, submit) {
  const onsubmit = reporting(async (event) => {
    event.preventDefault();
    await submit(Object.fromEntries(new FormData(form)));
    dialog.close();
  });
  const form = h("form.stack", { onsubmit }, fields, h("footer", h("button.primary", { type: "submit" }, verb)));
  const dialog = openDialog(title, form);
  return form;
}
