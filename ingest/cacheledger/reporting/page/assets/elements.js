// Building blocks. Strings only ever become text nodes, so a name can never become markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const fill = (id, ...children) => byId(id).replaceChildren(...children.filter(Boolean));
const note = (text) => element("p", { className: "none" }, text);
const quiet = (text) => element("p", { className: "quiet" }, text);
const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

function painted(tag, className, colour, style = {}) {
  const node = element(tag, { className });
  Object.assign(node.style, { background: `var(--${colour})`, ...style });
  return node;
}

const bar = (size, largest, colour) =>
  painted("div", "bar", colour, { width: `${(100 * Math.abs(size ?? 0)) / (largest || 1)}%` });
const largestOf = (rows, value) => rows.reduce((most, row) => Math.max(most, Math.abs(value(row) ?? 0)), 0);

const cell = (...children) => element("td", {}, ...children);
// A range may fold on a phone; a single figure never does.
const figureCell = (text, isLoss = false) =>
  element("td", { className: isLoss ? "bad" : text.includes(" ") ? "folds" : "" }, text);

// Headings and cells are either text or finished elements.
function table(headings, rows) {
  const line = (tag, cells) =>
    element("tr", {}, ...cells.map((item) => (item instanceof Node ? item : element(tag, {}, item))));
  const head = element("thead", {}, line("th", headings));
  const body = element("tbody", {}, ...rows.map((cells) => line("td", cells)));
  return element("div", { className: "scroll" }, element("table", {}, head, body));
}
