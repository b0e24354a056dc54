// Opening the phone's camera, and holding its settings still.

import { Refusal } from "../parts/http.js";

/** @type {Record<string, string>} */
const PROBLEMS = {
  NotAllowedError: "This page may not use the camera. Allow it in the browser's settings for this site, and try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, and try again.",
  OverconstrainedError: "That lens is not there any more. Choose another.",
};

/** @param {{lens: string, fps: number}} wanted an empty `lens` is the one at the back */
export async function openLens({ lens, fps }) {
  const which = lens ? { deviceId: { exact: lens } } : { facingMode: "environment" };
  try {
    const video = { ...which, width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: fps } };
    return await navigator.mediaDevices.getUserMedia({ video });
  } catch (error) {
    const { name } = /** @type {Error} */ (error);
    throw new Refusal(PROBLEMS[name] ?? `The camera could not be opened (${name}).`);
  }
}

/** Each as [id, name]. A single lens does not switch to another in mid-play, as an iPhone's combined camera may. */
export async function listLenses() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter(({ kind }) => kind === "videoinput").map(({ deviceId, label }) => [deviceId, label]);
}

/**
 * Keeps a hand from pulling the focus or the colours, where the browser lets a page do that. iOS does not.
 * @param {MediaStreamTrack} track
 * @param {boolean} held
 */
export async function holdSettings(track, held) {
  const offered = /** @type {Record<string, string[]>} */ (track.getCapabilities?.() ?? {});
  const mode = held ? "manual" : "continuous";
  const advanced = ["focusMode", "whiteBalanceMode"]
    .filter((setting) => offered[setting]?.includes(mode))
    .map((setting) => ({ [setting]: mode }));
  if (advanced.length > 0) await track.applyConstraints({ ...track.getConstraints(), advanced }).catch(() => {});
}
