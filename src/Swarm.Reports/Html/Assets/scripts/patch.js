// Brings the page up to date in place. An element that stays keeps the reader's click, focus, selection and scroll position.

/** Makes an element hold these children, and hides it if there are none. */
function fill(id, ...children) {
  const element = byId(id);
  const focused = document.activeElement;
  const nodes = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  patchChildren(element, nodes);
  element.hidden = nodes.length === 0;
  keepFocus(focused);
}

/** An element loses the focus when it is moved, as a row is when its table is sorted. */
function keepFocus(focused) {
  if (focused.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/** Nodes are the same thing if they agree in this: a row by its `data-key`, a chart by itself, the rest by kind and order. */
const identityOf = (node) => (node.isDrawn ? node : `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`);

function patchChildren(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identityOf);
  const nodes = wanted.map((node) => patch(spare.get(identityOf(node))?.shift() ?? node, node));
  [...spare.values()].flat().forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function patch(node, wanted) {
  if (node === wanted) {
    return node;
  }
  if (node instanceof Text) {
    // New text would end the selection, so a figure that the reader is copying waits until it is let go, or the run ends.
    if (node.data !== wanted.data && !(view.state === "live" && !getSelection().isCollapsed && getSelection().containsNode(node, true))) {
      node.data = wanted.data;
    }
    return node;
  }
  node.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => node.removeAttribute(name));
  [...wanted.attributes].filter(({ name, value }) => node.getAttribute(name) !== value)
    .forEach(({ name, value }) => node.setAttribute(name, value));
  listen(node, wanted.listeners);
  patchChildren(node, [...wanted.childNodes]);
  return node;
}
