// Why writes went unread and calls missed, where prompts broke, and what their parts cost.

const FATES = [
  ["read_back_tokens", "Read back", "good"],
  ["wasted_tokens", "Never read", "waste"],
  ["open_tokens", "Still cached at the last record", "accent"],
  ["unknown_tokens", "The source cannot tell", "unknown"],
];

function showFates({ total }) {
  const written = total.cache_write_tokens;
  if (isCacheUnused(total)) return fill("fates", note("Caching was not used."));
  if (!written) return fill("fates", note(written === 0 ? "No write was billed." : "The writes are unknown."));
  const rows = FATES.filter(([name]) => total[name]).map(([name, fate, colour]) => ({ fate, colour, tokens: total[name] }));
  const columns = [
    textColumn("Fate", (row) => row.fate),
    countColumn("Tokens", "tokens"),
    { heading: "Share", text: (row) => percent(row.tokens / written) },
  ];
  const record = ({ fate, tokens }) => ({ fate, tokens });
  fill("fates", table("fates", columns, rows, { size: (row) => row.tokens, colour: (row) => row.colour, record }));
}

function showReasons({ rows }) {
  const size = (total) => total.wasted_usd;
  const totals = rows("reasons").totalsBy("waste_reason").sort(descending(size));
  const columns = [
    textColumn("Why never read", (total) => worded(WASTE_REASONS, total.waste_reason)),
    countColumn("Tokens", "wasted_tokens"),
    dollarColumn("Wasted", "wasted_usd"),
  ];
  fill("reasons", totals.length && table("reasons", columns, totals, { size, colour: "waste" }));
}

// Some misses are only an upper bound, so a cause that has both kinds gets a range.
function rebuildCost({ sure_rebuild_cost_usd: least, rebuild_cost_usd: most }) {
  if (least === most) return dollars(most);
  return least === null ? `up to ${dollars(most)}` : `${dollars(least)} to ${dollars(most)}`;
}

function showMisses({ rows, total }) {
  const size = (each) => each.rebuild_cost_usd;
  const totals = rows("misses").totalsBy("miss_cause").sort(descending(size));
  const columns = [
    textColumn("Cause", (each) => worded(MISS_CAUSES, each.miss_cause)),
    countColumn("Calls", "miss_count"),
    { heading: "Rebuild cost", text: rebuildCost },
  ];
  const untraced = total.total_input_tokens ? total.untraced_tokens / total.total_input_tokens : 1;
  const unknown = "from totals, a bill or a log without cache counts. To see them, load a log of the calls with their usage.";
  fill(
    "misses",
    totals.length && table("misses", columns, totals, { size, least: Infinity }),
    !totals.length && untraced < 1 && note("No miss was found in the logged calls."),
    untraced === 1 && note(`Misses cannot be known ${unknown}`),
    untraced > 0 && untraced < 1 && note(`For ${percent(untraced)} of the input, misses cannot be known: it is ${unknown}`),
  );
}

const ownerColumn = textColumn("Workload", (row) => owner(row.team, row.workload), (row) => toggle("workload", row.workload));

function showBreaks({ rows, total }) {
  const size = (each) => each.lost_usd;
  const totals = rows("breaks").totalsBy("team", "workload", "break_kind", "place").sort(descending(size));
  const columns = [
    textColumn("What broke", (each) => worded(BREAK_KINDS, each.break_kind)),
    textColumn("Where", (each) => each.place),
    ownerColumn,
    countColumn("Calls", "break_count"),
    countColumn("Tokens lost", "lost_tokens"),
    dollarColumn("Cost", "lost_usd"),
  ];
  const none = total.fingerprinted_tokens
    ? "No prefix broke in the calls that have fingerprints."
    : "Breaks cannot be known without fingerprints of the prompts. For your own application, log each call's `request`, or record it with `cacheledger_capture`.";
  showCard("breaks", total.fingerprinted_tokens || !data.is_solo); // an agent's own logs can have no fingerprints
  fill("breaks", totals.length ? table("breaks", columns, totals, { size, colour: "waste" }) : note(none));
}

function showParts({ byWorkload, splitsWorkloads }) {
  const keys = ["team", "workload", "part"];
  const parts = [...byWorkload("parts").groups(...keys).values()].map((rows) => {
    const members = rows.totalsBy("part_name");
    return {
      ...rows.first(...keys),
      tokens_a_call: Math.round(members.reduce((sum, each) => sum + each.part_tokens / each.request_count, 0)),
      part_count: members.length,
      never_called_count: members.filter((each) => !each.maybe_used_count).length,
      cost_usd: rows.sum("cost_usd"),
    };
  });
  const use = ({ never_called_count: unused, part_count: tools }) =>
    !unused ? "" : unused === tools ? "never called" : `${unused} of ${tools} never called`;
  const columns = [
    textColumn("Part", (row) => row.part),
    ownerColumn,
    textColumn("Tools", use),
    countColumn("Tokens a call", "tokens_a_call"),
    dollarColumn("Cost", "cost_usd"),
  ];
  const size = (row) => row.cost_usd;
  showCard("parts", parts.length);
  fill(
    "parts",
    table("parts", columns, parts.sort(descending(size)), { size }),
    splitsWorkloads && quiet("Each cost is for the whole workload, which may be more than the usage that you chose."),
    data.splits_workloads && quiet("Days on which a workload has usage outside this report are left out."),
  );
}
