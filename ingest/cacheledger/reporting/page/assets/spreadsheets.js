// Downloads and copies. A spreadsheet runs text that starts like a formula, so such text gets a leading quote.

// Where a spreadsheet's separator is a semicolon, a cell can also start after one.
const harmless = (text) => text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");

function csvCell(name, value) {
  if (typeof value === "string") return `"${harmless(value).replaceAll('"', '""')}"`;
  if (value === null || value === undefined) return "";
  return name.endsWith("_usd") ? (value / DOLLAR).toFixed(9).replace(/\.?0+$/, "") : `${value}`;
}

function download(name, records) {
  const names = Object.keys(records[0]);
  const lines = [names, ...records.map((record) => names.map((column) => csvCell(column, record[column])))];
  const text = `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`; // Excel needs the mark for UTF-8
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: `cacheledger-${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A selection across a table's cells is copied as whole rows, under their headings.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const isSelected = (node) => selection.containsNode(node, true);
  const grids = [...document.querySelectorAll("table")].filter(isSelected);
  const cards = [...document.querySelectorAll(".card")].filter(isSelected);
  if (cards.length > 1 || grids.flatMap((grid) => [...grid.querySelectorAll("th, td")]).filter(isSelected).length < 2) return;

  const copied = (cell) => {
    if (!cell.matches(".text")) return cell.textContent.replace("−", "-").replace(/^\+/, "");
    const text = harmless(cell.textContent.replace(/\s+/g, " "));
    return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = grids.flatMap((grid) => [...grid.rows].filter((row, i) => i === 0 || isSelected(row)));
  event.clipboardData.setData("text/plain", rows.map((row) => [...row.cells].map(copied).join("\t")).join("\n"));
  event.preventDefault();
});
