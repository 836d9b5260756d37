// Figures as text, by the rules of the terminal report. Unknown is never shown as zero.

const UNKNOWN = "unknown";
const NOT_USED = "caching not used";
const DOLLAR = 1e9;
const CENT = DOLLAR / 100;

const numbers = (options) => new Intl.NumberFormat("en-US", options).format;
const whole = numbers({});
const twoPlaces = numbers({ minimumFractionDigits: 2 });
const twoDigits = (size) => size.toPrecision(size === Number(size.toPrecision(1)) ? 1 : 2);
const compact = numbers({ notation: "compact", maximumSignificantDigits: 3 });

function dollars(amount) {
  if (amount === null) return UNKNOWN;
  const size = Math.abs(amount);
  const isTiny = size > CENT / 1000 && size < CENT;
  return `${amount < 0 ? "−" : ""}$${isTiny ? twoDigits(size / DOLLAR) : twoPlaces(Math.round(size / CENT) / 100)}`;
}

const signed = (amount) => (amount > 0 ? "+" : "") + dollars(amount);

function roughDollars(amount) {
  const hasCents = amount % DOLLAR !== 0 && Math.abs(amount) < 100 * DOLLAR;
  return hasCents ? dollars(amount) : `${amount < 0 ? "−" : ""}$${compact(Math.abs(amount) / DOLLAR)}`;
}

const percent = (rate) => (rate === null ? UNKNOWN : `${(rate * 100).toFixed(1).replace("-", "−")}%`);
const count = (number) => (number === null ? UNKNOWN : whole(number));
const plural = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const sentenceCase = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const dates = (options) => new Intl.DateTimeFormat("en-US", { timeZone: "UTC", ...options });
const fullDates = dates({ dateStyle: "medium" });
const dayNames = dates({ month: "short", day: "numeric" });
const monthNames = dates({ month: "short", year: "numeric" });
const day = (date) => fullDates.format(new Date(date));
const span = (first, last) => fullDates.formatRange(new Date(first), new Date(last));

const label = (value) => value || "(none)";
const owner = (...names) => names.filter((name) => name && name !== "unassigned").join(" · ");

const cost = (total) => dollars(total.cost_usd) + (total.unpriced_tokens && total.cost_usd !== null ? "+" : "");

const rate = (total) => (total.estimated_token_count && hitRate(total) !== null ? "~" : "") + percent(hitRate(total));

function savings(total) {
  if (isCacheUnused(total)) return "–";
  return (total.estimate_count && total.net_savings_usd !== null ? "~" : "") + dollars(total.net_savings_usd);
}

function waste(total) {
  if (isCacheUnused(total)) return NOT_USED;
  const least = wasted(total);
  if (total.unpriced_write_count && !least && !total.unknown_usd) return UNKNOWN;
  return total.unknown_usd ? `${dollars(least)} to ${dollars(least + total.unknown_usd)}` : dollars(least);
}

const BILLINGS = { per_token: "Per token", subscription: "Flat plans" };

function bases(usage, words) {
  const found = usage.where("cost_usd", (amount) => amount !== null).distinct("cost_basis");
  return Object.keys(words).filter((basis) => found.includes(basis)).map((basis) => words[basis]).join(" and ");
}

const WASTE_REASONS = {
  expired: "Expired before the next call",
  invalidated: "The prompt changed",
  duplicate: "Written twice by parallel calls",
  conversation_ended: "The conversation ended",
  one_off: "A prompt sent only once",
  beyond_all_reads: "More written than was ever read",
};
const MISS_CAUSES = {
  expired: "The cache had expired",
  prefix_changed: "The start of the prompt changed",
  breakpoint_misplaced: "No breakpoint could find the entry",
  tools_changed: "The tools changed",
  settings_changed: "A setting changed",
  model_switched: "The model was switched",
  compacted: "The conversation was compacted",
  concurrent: "A parallel call was still writing",
  below_minimum: "The prompt was too short to cache",
  caching_off: "Caching was off",
  unexplained: "Unexplained",
};
const BREAK_KINDS = {
  volatile_value: "A time, number or id differs",
  key_order: "Keys come in another order",
  tool_order: "Tools come in another order",
  tool_changed: "A tool was added, removed or edited",
  text_changed: "Text was edited",
  parameter_changed: "A parameter changed",
  varying_before_stable: "Varying text stands before stable text",
  history_trimmed: "Earlier turns were dropped",
  history_edited: "Earlier turns were rewritten",
  breakpoint_missing: "A shared prefix has no breakpoint",
  look_back: "The entry was too far back to find",
};
const worded = (words, name) => words[name] ?? sentenceCase(name);
