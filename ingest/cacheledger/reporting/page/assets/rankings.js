// Usage ranked by any dimension, and by conversation.

const FIGURES = {
  hit_rate: { heading: "Hit rate", value: hitRate, text: rate, colour: "accent" },
  cost: { heading: "Cost", value: (total) => total.cost_usd, text: cost, colour: "accent" },
  savings: { heading: "Net savings", value: (total) => total.net_savings_usd, text: savings, colour: "good" },
  waste: { heading: "Waste", value: wasted, text: waste, colour: "waste" },
};
const DRILL_DOWN = ["team", "project", "workload", "user_name", "api_key"];
const PRINTED_CONVERSATIONS = 20;
const DOWNLOADED = [
  ...["request_count", "total_input_tokens", "cache_read_tokens", "cache_write_tokens", "unpriced_tokens"],
  ...["cost_usd", "net_savings_usd", "wasted_usd", "unknown_usd", "idle_storage_usd"],
];

// The first dimension that tells this usage apart, so that each click leads one step nearer the cause.
function nextDimension(usage) {
  const offered = DRILL_DOWN.filter((name) => dimensions.includes(name));
  return offered.find((name) => usage.distinct(name).length > 1) ?? "workload";
}

const usageRecord = (keys) => (total) => ({
  ...Object.fromEntries([...keys, ...DOWNLOADED].map((name) => [name, total[name]])),
  cache_hit_rate: hitRate(total),
  is_estimate: Boolean(total.estimate_count),
  has_estimated_tokens: Boolean(total.estimated_token_count),
});

// The address holds the order as a figure's name, with a minus sign for smallest first.
function ranking(id, labels, totals, keys, printed) {
  const chosen = address().get(`${id}_order`) ?? "";
  const isReversed = chosen.startsWith("-");
  const order = Object.keys(FIGURES).find((name) => name === chosen.replace("-", "")) ?? "cost";
  const { value, colour } = FIGURES[order];
  const figures = Object.entries(FIGURES).map(([name, figure]) => ({
    ...figure,
    order: name === order ? (isReversed ? "ascending" : "descending") : null,
    sort: () => go({ [`${id}_order`]: name === order && !isReversed ? `-${name}` : name }, { isView: true }),
  }));
  totals
    .sort(descending((total) => total.unknown_usd)) // breaks ties: waste from totals is mostly "$0.00 to ..."
    .sort(descending((total) => (value(total) === null ? null : value(total) * (isReversed ? -1 : 1))));
  const colourOf = (total) => (value(total) < 0 ? "bad" : colour);
  return table(id, [...labels, ...figures], totals, { size: value, colour: colourOf, record: usageRecord(keys), printed });
}

function setUpRankings() {
  for (const picker of document.querySelectorAll("select.by")) {
    picker.append(...dimensions.map((name) => new Option(data.dimensions[name], name)));
    picker.onchange = () => go({ [picker.name]: picker.value }, { isView: true });
  }
}

function showRankings({ usage }) {
  for (const [id, usual] of [["left", nextDimension(usage)], ["right", "model"]]) {
    const name = dimensions.find((each) => each === address().get(`${id}_by`)) ?? usual;
    byId(`${id}-by`).value = name;
    const names = textColumn(data.dimensions[name], (total) => label(total[name]), (total) => toggle(name, total[name]));
    fill(id, ranking(id, [names], usage.totalsBy(name), [name]));
  }
}

function showConversations({ rows }) {
  const conversations = rows("conversations");
  showCard("conversations", !conversations.isEmpty);
  if (conversations.isEmpty) return;
  const keys = ["team", dimensions.includes("project") && "project", "workload"].filter(Boolean);
  const totals = [...conversations.groups("conversation_id")].map(([conversation_id, parts]) => {
    const dearest = parts.totalsBy(...keys).sort(descending((total) => total.cost_usd))[0];
    return { conversation_id, mostly_in: owner(dearest.team, dearest.project || dearest.workload), ...parts.total() };
  });
  const labels = [textColumn("Conversation", (row) => row.conversation_id), textColumn("Mostly in", (row) => row.mostly_in)];
  const held = tables.conversations.distinct("conversation_id").length;
  fill(
    "conversations",
    ranking("conversations", labels, totals, ["conversation_id", "mostly_in"], PRINTED_CONVERSATIONS),
    held < data.conversation_count &&
      quiet(`The file holds the dearest of each workload: ${whole(held)} of ${whole(data.conversation_count)}. \`cacheledger report --by conversation\` lists them all.`),
  );
}

function downloadUsage({ usage }) {
  const firstDays = new Map(allPeriods.map(({ period, first }) => [period, first]));
  const rows = usage.objects().map((row) => ({ ...row, [data.grain]: firstDays.get(row.period) }));
  download("usage", rows.map(usageRecord([data.grain, ...Object.keys(data.dimensions)])));
}
