// A shortcut presses the visible control that declares it, so a key can never do what the screen does not offer.

const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

export function keyName(key) {
  return NAMES[key] ?? key;
}

export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (document.querySelector("dialog[open]") || focusNeeds(event)) return;
    const key = event.key === " " ? "space" : event.key.toLowerCase();
    const control = offeredShortcuts().find((each) => each.getAttribute("aria-keyshortcuts").toLowerCase() === key);
    if (!control) return;
    event.preventDefault();
    // A held key may step through frames, but must not accept or undo again and again.
    if (!event.repeat || event.key.startsWith("Arrow")) control.click();
  });
}

export function offeredShortcuts() {
  return [...document.querySelectorAll("[aria-keyshortcuts]:enabled")].filter(
    (control) => control.offsetParent && !control.closest("[inert]"),
  );
}

function focusNeeds({ target, key }) {
  if (target.matches("input:not([type=range]), select")) return true;
  return target.matches("button, a") && (key === "Enter" || key === " ") && reachedByKeyboard;
}

// A clicked button keeps the focus. Enter is its own only when the user came to it with Tab.
let reachedByKeyboard = false;
document.addEventListener("keydown", (event) => (reachedByKeyboard ||= event.key === "Tab"));
document.addEventListener("pointerdown", () => (reachedByKeyboard = false));
