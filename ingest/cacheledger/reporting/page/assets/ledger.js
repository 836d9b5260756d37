// Unpacks the data and sums it. As in SQL, a sum is null only when every part is. Money is in billionths.

async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const isMeasure = (name) => /_(usd|tokens|count)$/.test(name);

// Some rows of a table that is stored by column.
class Rows {
  constructor(columns, indexes = Object.values(columns)[0].map((_, i) => i)) {
    this.columns = columns;
    this.indexes = indexes;
  }

  get isEmpty() {
    return this.indexes.length === 0;
  }

  where(name, test) {
    const values = this.columns[name];
    return new Rows(this.columns, this.indexes.filter((i) => test(values[i])));
  }

  // A function that gives a row's values in these columns as one key.
  keyOf(names) {
    const columns = names.map((name) => this.columns[name]);
    return names.length === 1 ? (i) => columns[0][i] : (i) => JSON.stringify(columns.map((values) => values[i]));
  }

  // The rows that agree with one of `others` in these columns. A null or a missing column agrees with anything.
  matching(others, names) {
    const found = new Map();
    const agrees = (i) => {
      const known = names.filter((name) => name in others.columns && this.columns[name][i] !== null);
      if (!found.has(`${known}`)) found.set(`${known}`, new Set(others.indexes.map(others.keyOf(known))));
      return found.get(`${known}`).has(this.keyOf(known)(i));
    };
    return new Rows(this.columns, this.indexes.filter(agrees));
  }

  groups(...names) {
    const keyOf = this.keyOf(names);
    const groups = new Map();
    for (const i of this.indexes) {
      const key = keyOf(i);
      if (!groups.has(key)) groups.set(key, new Rows(this.columns, []));
      groups.get(key).indexes.push(i);
    }
    return groups;
  }

  first(...names) {
    return Object.fromEntries(names.map((name) => [name, this.columns[name][this.indexes[0]]]));
  }

  distinct(name) {
    const values = this.columns[name];
    return [...new Set(this.indexes.map((i) => values[i]))];
  }

  sum(name) {
    const values = this.columns[name];
    let sum = null;
    for (const i of this.indexes) if (values[i] !== null) sum += values[i];
    return sum;
  }

  total() {
    return Object.fromEntries(Object.keys(this.columns).filter(isMeasure).map((name) => [name, this.sum(name)]));
  }

  totalsBy(...names) {
    return [...this.groups(...names).values()].map((rows) => ({ ...rows.first(...names), ...rows.total() }));
  }

  objects() {
    const columns = Object.entries(this.columns);
    return this.indexes.map((i) => Object.fromEntries(columns.map(([name, values]) => [name, values[i]])));
  }
}

const ratio = (part, whole) => (part === null || !whole ? null : part / whole);
const hitRate = (total) => ratio(total.cache_read_tokens, total.total_input_tokens);
const wasted = (total) => (total.idle_storage_usd ? total.wasted_usd + total.idle_storage_usd : total.wasted_usd);
const isCacheUnused = (total) =>
  total.total_input_tokens > 0 &&
  !(total.cache_read_tokens || total.cache_write_tokens || total.storage_cost_usd || total.uncounted_count);
const descending = (value) => (a, b) => (value(b) ?? -Infinity) - (value(a) ?? -Infinity) || 0;

const data = await unpack(document.getElementById("data").textContent);
const tables = Object.fromEntries(Object.entries(data.tables).map(([name, columns]) => [name, new Rows(columns)]));
const hasTeams = tables.usage.distinct("team").some((team) => team !== "unassigned");
const dimensions = Object.keys(data.dimensions).filter((name) => name !== "team" || hasTeams);
