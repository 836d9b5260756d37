// Unpacks the data and sums it. As in SQL, a sum is null only when every part is. Money is in billionths.

async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const isMeasure = (name) => /_(usd|tokens|count)$/.test(name);
const billingOf = (basis) => (basis === "subscription" ? "subscription" : "per_token");

// Some rows of a table that is stored by column.
class Rows {
  constructor(columns, indexes = (Object.values(columns)[0] ?? []).map((_, i) => i)) {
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

  groups(name) {
    const values = this.columns[name];
    const groups = new Map();
    for (const i of this.indexes) {
      if (!groups.has(values[i])) groups.set(values[i], new Rows(this.columns, []));
      groups.get(values[i]).indexes.push(i);
    }
    return groups;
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

  totalsBy(name) {
    return [...this.groups(name)].map(([key, rows]) => ({ key, ...rows.total() }));
  }

  objects() {
    const columns = Object.entries(this.columns);
    return this.indexes.map((i) => Object.fromEntries(columns.map(([name, values]) => [name, values[i]])));
  }
}

const ratio = (part, whole) => (part === null || !whole ? null : part / whole);
const hitRate = (total) => ratio(total.cache_read_tokens, total.total_input_tokens);
const isCacheUnused = (total) =>
  total.total_input_tokens > 0 &&
  !(total.cache_read_tokens || total.cache_write_tokens || total.storage_cost_usd || total.uncounted_count);
const descending = (value) => (a, b) => (value(b) ?? -Infinity) - (value(a) ?? -Infinity) || 0;
