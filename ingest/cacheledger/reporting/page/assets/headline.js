// The four headline figures, each with its change from the period before.

const signClass = (amount) => (amount < 0 ? "bad" : amount > 0 ? "good" : "");

function showVerdict({ usage, total }) {
  const saved = total.net_savings_usd;
  const amount = element("b", { className: signClass(saved) }, savings({ ...total, net_savings_usd: Math.abs(saved) }));
  let words = ["Caching saved ", amount, "."];
  if (isCacheUnused(total)) words = ["Caching was not used."];
  else if (saved === null) words = ["What caching saved is unknown."];
  else if (saved < 0) words = ["Caching cost ", amount, " more than it saved."];
  const priced = bases(usage, data.bases);
  fill("verdict", ...words, priced && ` Dollars are ${priced}.`);
}

function unreadShare(total) {
  if (!total.cache_write_tokens) return total.cache_write_tokens === 0 ? "no write was billed" : "";
  if (total.unknown_tokens && !total.wasted_tokens) return "the source cannot show which writes were read";
  const share = percent(ratio(total.wasted_tokens, total.cache_write_tokens));
  return `${total.unknown_tokens ? "at least " : ""}${share} of written tokens were never read`;
}

function achievableRate(total) {
  if (!total.fingerprinted_tokens) return "";
  const reachable = percent((total.cache_read_tokens + total.regainable_tokens) / total.total_input_tokens);
  const share = total.fingerprinted_tokens / total.total_input_tokens;
  const seen = share < 1 ? ` (${percent(share)} of input has fingerprints)` : "";
  return `${reachable} achievable without prefix breaks${seen}`;
}

function movement(text, value, total, before) {
  if (text(total) === text(before)) return "the same as";
  const isRange = [total, before].some((each) => text(each).includes(" to "));
  return `${isRange ? "against" : value(total) > value(before) ? "▲ from" : "▼ from"} ${text(before)}`;
}

function showHeadline({ total, billing, everyDate, first, last }) {
  const dates = withPeriodBefore(first, last);
  const earlier = dates && dated(everyDate, dates.before, addDays(first, -1));
  const before = earlier && !earlier.isEmpty && earlier.total();

  const card = (name, text, value, notes, className = "") => {
    const figure = text(total);
    const isComparable = before && value(total) !== null && value(before) !== null;
    return element(
      "div",
      { className: "card" },
      element("h2", {}, name),
      element("p", { className: `figure ${className} ${figure.length > 15 ? "long" : ""}` }, figure),
      isComparable && paragraph(`${movement(text, value, total, before)} in ${span(dates.before, addDays(first, -1))}`, "before"),
      ...notes.filter(Boolean).map(quiet),
    );
  };
  const isUsed = !isCacheUnused(total);
  const saved = ratio(total.net_savings_usd, total.no_cache_input_cost_usd);
  const idle = total.idle_storage_usd;
  fill(
    "headline",
    card(billing === "subscription" ? "Cost at list prices, not billed" : "Cost", cost, (each) => each.cost_usd, [
      total.request_count && plural(total.request_count, "call"),
      total.unpriced_tokens && `leaves out ${compact(total.unpriced_tokens)} unpriced tokens`,
    ]),
    card("Hit rate", rate, hitRate, [
      total.total_input_tokens && `${compact(total.total_input_tokens)} input tokens`,
      total.estimated_token_count && "some tokens are estimated from a bill's dollars",
      achievableRate(total),
    ]),
    card(
      "Net savings",
      savings,
      (each) => (isCacheUnused(each) ? null : each.net_savings_usd),
      [isUsed && saved !== null && `${percent(saved)} of the input cost without caching`],
      signClass(total.net_savings_usd),
    ),
    card(idle ? "Waste" : "Wasted writes", waste, (each) => (isCacheUnused(each) ? null : wasted(each)), [
      idle && `${waste({ ...total, idle_storage_usd: 0 })} of wasted writes and ${dollars(idle)} of idle storage`,
      isUsed && unreadShare(total),
    ]),
  );
}
