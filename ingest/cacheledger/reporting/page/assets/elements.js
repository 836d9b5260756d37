// Building blocks. Strings only ever become text nodes, so a name can never become markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const fill = (id, ...children) => byId(id).replaceChildren(...children.filter(Boolean));
const showCard = (id, isShown) => (byId(id).closest(".card").hidden = !isShown);

// Text between backticks is a command or a setting.
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
const paragraph = (text, className = "") => element("p", { className }, ...prose(text));
const note = (text) => paragraph(text, "none");
const quiet = (text) => paragraph(text, "quiet");

// The id finds the button again after a redraw, to give it back the keyboard's focus.
const button = (id, text, onclick, className = "") => element("button", { id, type: "button", className, onclick }, text);

const MOST_PRINTED = 250;
const MORE_AT_ONCE = 250;
const lengths = new Map(); // of the lists that the reader has made longer
let isPrinting = false;

// The first items of a list, and a footer that says how many there are and offers them all as a file.
function shortened(id, items, { least, printed = MOST_PRINTED, record = (item) => item }) {
  const length = Math.max(lengths.get(id) ?? least, isPrinting ? printed : 0);
  const left = items.length - length;
  const resize = () => {
    lengths.set(id, left > 0 ? length + MORE_AT_ONCE : least);
    draw();
  };
  const words = left > MORE_AT_ONCE ? "Show more" : left > 0 ? "Show all" : "Show fewer";
  const footer = element(
    "p",
    { className: "footer quiet" },
    left > 0 && element("span", {}, `The first ${whole(length)} of ${whole(items.length)}`),
    items.length > least && button(`${id}-more`, words, resize, "link"),
    button(`${id}-download`, "Download CSV", () => download(id, items.map(record)), "link download"),
  );
  return [items.slice(0, length), footer];
}
