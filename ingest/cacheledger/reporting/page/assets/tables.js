// Tables of figures. Each cell holds one line of text, so that a copy keeps its columns.

const TOP_ROWS = 8;

// A column is { heading, text(row) } and may have value(row), isText, choose(row), and sort() with its order.
// The first column has a bar for each row's `size`.
function table(id, columns, rows, { size, colour = "accent", ...lengthAndFile } = {}) {
  const largest = size && rows.reduce((most, row) => Math.max(most, Math.abs(size(row) ?? 0)), 0);
  const [shown, footer] = shortened(id, rows, { least: TOP_ROWS, ...lengthAndFile });

  const heading = ({ heading, isText, sort, order }, i) =>
    element(
      "th",
      { scope: "col", className: isText ? "text" : "", ariaSort: order ?? null },
      // Chromium leaves a button out of a heading that it repeats on the next sheet.
      sort && !isPrinting ? button(`${id}-sort-${i}`, heading, sort) : heading,
    );
  const cell = (row, { text, value, isText, choose }) => {
    const words = text(row);
    // A range may fold on a phone; a single figure never does.
    const className = isText ? "text" : value?.(row) < 0 ? "bad" : words.includes(" ") ? "folds" : "";
    return element("td", { className }, choose ? button(`${id}-row-${words}`, words, () => choose(row)) : words);
  };
  const line = (row) => {
    const cells = columns.map((column) => cell(row, column));
    if (largest) {
      const hue = typeof colour === "function" ? colour(row) : colour;
      cells[0].classList.add("barred");
      cells[0].style.cssText = `--size: ${(100 * Math.abs(size(row) ?? 0)) / largest}%; --hue: var(--${hue})`;
    }
    return element("tr", {}, ...cells);
  };
  const head = element("thead", {}, element("tr", {}, ...columns.map(heading)));
  const grid = element("table", { className: columns.length > 4 ? "wide" : "" }, head, element("tbody", {}, ...shown.map(line)));
  return element("div", {}, element("div", { id: `${id}-scroll`, className: "scroll" }, grid), footer);
}

const textColumn = (heading, text, choose) => ({ heading, text, choose, isText: true });
const countColumn = (heading, name) => ({ heading, text: (row) => count(row[name]) });
const dollarColumn = (heading, name) => ({ heading, text: (row) => dollars(row[name]) });
