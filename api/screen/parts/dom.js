// Builds and updates the page. Strings only ever become text nodes, so users' text cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];

/** An element: `h("p.soft.small", {role: "status"}, "text", child)`. The attributes may be left out. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, content);
}

function fill(element, classes, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const name of classes.filter(Boolean)) element.classList.add(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (value === undefined || value === null) continue;
    else if (name.startsWith("aria-") || typeof value !== "boolean") element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  element.append(...nodes(content));
  return element;
}

/** Lists are flattened and `condition && child` may be written, since anything falsy is left out. */
function nodes(content) {
  const present = content.flat(Infinity).filter(Boolean);
  return present.map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/**
 * Makes `parent` show `content`, changing only what differs.
 * The table's state arrives many times a second, and replacing a button would lose its focus, or a tap in progress.
 */
export function show(parent, ...content) {
  const wanted = nodes(content);
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => (present[index] ? update(present[index], node) : parent.append(node)));
  for (const extra of present.slice(wanted.length)) extra.remove();
}

function update(present, wanted) {
  if (present.nodeName !== wanted.nodeName || present.dataset?.name !== wanted.dataset?.name) {
    present.replaceWith(wanted);
  } else if (present instanceof Text) {
    if (present.data !== wanted.data) present.data = wanted.data;
  } else {
    for (const name of present.getAttributeNames()) {
      if (!wanted.hasAttribute(name)) present.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      if (present.getAttribute(name) !== value) present.setAttribute(name, value);
    }
    for (const name of HANDLERS) present[name] = wanted[name];
    show(present, ...wanted.childNodes);
  }
}
