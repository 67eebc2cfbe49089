// Screens are described with `h`, and `render` changes only what differs, so the focus and what is typed stay.
// Every string becomes a text node. Nothing here, or anywhere else, reads a string as HTML.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = ["value", "checked", "selected"];
const shown = new WeakMap();

/** `tag` may carry classes, as in "p.note". A child that is false, null or "" is left out. */
export function h(tag, ...children) {
  const hasAttributes = children[0]?.constructor === Object && !children[0].tag;
  const attributes = hasAttributes ? { ...children.shift() } : {};
  const [name, ...classes] = tag.split(".");
  attributes.class = [...classes, attributes.class].filter(Boolean).join(" ") || undefined;
  return { tag: name, attributes, children };
}

export function render(parent, children) {
  const wanted = [children].flat(Infinity).filter((child) => child || child === 0);
  const unused = new Map();
  for (const node of parent.childNodes) {
    const identity = shown.get(node)?.identity; // a browser's translator puts in nodes of its own
    unused.get(identity)?.push(node) ?? unused.set(identity, [node]);
  }
  const nodes = wanted.map((child) => {
    const identity = child.tag ? `${child.tag} ${child.attributes.key ?? child.attributes.class}` : "text";
    return update(unused.get(identity)?.shift() ?? create(parent, child), child, identity);
  });
  for (const node of [...unused.values()].flat()) node.remove();
  nodes.forEach(
    (node, index) => node === parent.childNodes[index] || parent.insertBefore(node, parent.childNodes[index] ?? null),
  );
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child, identity) {
  const before = shown.get(node)?.attributes ?? {};
  shown.set(node, { identity, attributes: child.attributes });
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return node;
  }
  for (const name in { ...before, ...child.attributes }) {
    const value = child.attributes[name];
    if (name === "key" || PROPERTIES.includes(name) || value === before[name]) continue;
    if (name.startsWith("on")) node[name] = value;
    else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
    else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  render(node, child.children);
  for (const name of PROPERTIES) {
    if (name in child.attributes && String(node[name]) !== String(child.attributes[name]))
      node[name] = child.attributes[name];
  }
  return node;
}
