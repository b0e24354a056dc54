import { note } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";

const ROLES = {
  spectator: ["Spectators", "They can watch and change nothing."],
  referee: ["The referee", "Whoever scans this can change the game."],
};

export async function openPairing() {
  const pairing = await get("/api/pairing");
  if (!pairing.lan) {
    const advice = [
      "Only this computer can reach the table. To let tablets in, start it with ",
      h("code", "skyjudge serve --lan"),
      ".",
    ];
    return openDialog("Pair a tablet", note("info", advice));
  }
  // One code at a time, so that a spectator's camera cannot catch the referee's.
  const codes = Object.entries(ROLES).map(([role, [title, meaning]]) =>
    h(
      "details.code",
      { name: "code" },
      h("summary", h("b", title), h("span.soft", ` ${meaning}`)),
      h("img", { src: pairing[`${role}_qr`], alt: `QR code for ${title.toLowerCase()}` }),
      h("p.small.soft", pairing[`${role}_url`]),
    ),
  );
  openDialog("Pair a tablet", h("p", "Join the same network as this computer, then scan a code."), codes.reverse());
}
