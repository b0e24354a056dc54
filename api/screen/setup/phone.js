// The code that makes a phone the camera.

import { note } from "../parts/controls.js";
import { h } from "../parts/dom.js";

/**
 * @param {{url: string, qr: string}[]} links one for each of this computer's addresses, the likeliest first
 * @param {boolean} isFilming
 */
export function phoneCard([first, ...others], isFilming) {
  if (!first) return note("doubt", "This computer is on no network. Join the phone's Wi-Fi or hotspot, and come back.");
  /** @param {{url: string, qr: string}} link */
  const code = ({ url, qr }) => [
    h("a.phone-code", { href: url }, h("img", { src: qr, alt: "QR code for the phone" })),
    h("p.small.soft", new URL(url).host),
  ];
  const steps = [
    h("p", "Put the phone on this computer's Wi-Fi, and scan the code."),
    code(first),
    h("p.small", "It will warn that the connection is not private. Choose Advanced or Show Details, and go on."),
    others.length > 0 && h("details", h("summary", "It does not open? Try another address"), others.map(code)),
  ];
  return isFilming ? h("details", h("summary", "The phone's code"), h(".stack", steps)) : h(".stack", steps);
}
