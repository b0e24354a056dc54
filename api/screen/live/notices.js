// What is shown over the picture when something is wrong with it.

import { button, note } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { openSetup } from "../setup/view.js";

const CAMERA = {
  none: "No camera is chosen",
  connecting: "Waiting for the camera",
  stalled: "The camera has stopped sending",
  frozen: "The camera's picture is frozen",
  lost: "The camera is lost",
  ended: "The video has ended",
};

/** Covers a picture that is not live, so that nobody takes it for the table as it stands. */
export function curtain({ camera, faults }, referee) {
  if (camera.state === "live") return null;
  const fault = faults.find(({ kind }) => kind === "camera");
  return h(
    ".curtain",
    { role: "alert" },
    icon("camera"),
    h("h2", CAMERA[camera.state]),
    fault && camera.state !== "none" && h("p", fault.text),
    referee && [
      h("p.soft", "The game goes on: results can be entered by hand."),
      button("Set up the camera", openSetup),
    ],
  );
}

export function faultNotes({ faults, camera }, referee) {
  const shown = faults.filter(({ kind }) => camera.state === "live" || !["camera", "calibration"].includes(kind));
  return shown.map(({ kind, text, calls_wait: callsWait }) => {
    const remedy = referee && ["calibration", "bump"].includes(kind) && button("Open set-up", openSetup);
    return note(callsWait ? "bad" : "doubt", h(".row", h("span.grow", text), remedy));
  });
}
