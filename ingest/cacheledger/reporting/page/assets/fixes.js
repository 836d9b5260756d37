// The fixes, the problems that have stopped, and the alerts.

const TOP_ITEMS = 5;
const fixesByRank = new Map(tables.fixes.objects().map((fix) => [fix.rank, fix]));

function chosenFixes({ byWorkload }) {
  return [...byWorkload("savings").groups("rank")]
    .map(([rank, rows]) => ({ ...fixesByRank.get(rank), savings_usd: rows.sum("savings_usd"), is_fixed: rows.sum("fixed_count") > 0 }))
    .sort((a, b) => a.rank - b.rank);
}

const fixRecord = ({ team, model, workload, summary, savings_usd, is_upper_bound, evidence, remedy }) =>
  ({ team, model, workload, summary, savings_usd, is_upper_bound, evidence, remedy });

const item = (lead, title, where, ...details) =>
  element("li", {}, lead, element("div", {}, element("h3", {}, title), element("p", { className: "quiet" }, where)), element("div", {}, ...details));

// Evidence counts the calls of the fix's whole period, so it says so when less is chosen.
function evidence(fix, { first, last, names }) {
  if (!fix.evidence) return fix.break_kind && `${worded(BREAK_KINDS, fix.break_kind)}, at ${fix.place}.`;
  const isWhole = first <= fix.period_start && last >= fix.period_end && names.every(([name]) => name === "team");
  return isWhole ? fix.evidence : `${fix.evidence} This evidence covers all of ${span(fix.period_start, fix.period_end)}.`;
}

function fixItem(fix, selection) {
  const bound = fix.is_upper_bound && element("small", {}, "up to ");
  const found = evidence(fix, selection);
  return item(
    element("p", { className: `worth ${bound ? "" : "good"}` }, bound, dollars(fix.savings_usd)),
    fix.summary,
    owner(fix.team, fix.model, fix.workload),
    found && paragraph(found),
    quiet(fix.fixed_on ? `This was fixed on ${day(fix.fixed_on)}.` : fix.remedy),
  );
}

function showFixes(selection) {
  const chosen = chosenFixes(selection);
  const open = chosen.filter((fix) => !fix.is_fixed && fix.savings_usd >= CENT / 2).sort(descending((fix) => fix.savings_usd));
  const sure = open.reduce((sum, fix) => sum + (fix.is_upper_bound ? 0 : fix.savings_usd), 0);
  const bounds = open.some((fix) => fix.is_upper_bound) ? ", leaving out upper bounds, which overlap the rest" : "";
  const [shown, footer] = shortened("fixes", open, { least: TOP_ITEMS, record: fixRecord });
  fill(
    "fixes",
    open.length
      ? element("ol", {}, ...shown.map((fix) => fixItem(fix, selection)))
      : note("No fix was found for this usage."),
    open.length > 1 && sure && quiet(`All ${whole(open.length)} come to ${dollars(sure)}${bounds}.`),
    open.length && selection.splitsWorkloads && quiet("Each saving is for the whole workload, which may be more than the usage that you chose."),
    data.splits_workloads && quiet("Fixes that draw on usage outside this report are left out. `cacheledger advise` has them."),
    open.length && footer,
  );
  showFixed(chosen.filter((fix) => fix.is_fixed));
}

function showFixed(problems) {
  const outcome = (fix) =>
    `In all it cost ${fix.is_upper_bound ? "up to " : ""}${dollars(fix.lost_usd)}, and fixing it has saved about ${dollars(fix.saved_since_usd)} since.`;
  const fixedItem = (fix) =>
    item(paragraph(day(fix.fixed_on), "good"), fix.summary, owner(fix.team, fix.model, fix.workload), fix.lost_usd !== null && paragraph(outcome(fix)));
  const record = ({ team, model, workload, summary, fixed_on, lost_usd, saved_since_usd }) =>
    ({ team, model, workload, summary, fixed_on, lost_usd, saved_since_usd });
  const [shown, footer] = shortened("fixed", problems, { least: TOP_ITEMS, record });
  showCard("fixed", problems.length);
  fill("fixed", element("ul", {}, ...shown.map(fixedItem)), footer);
}

const ALERT_KEYS = ["team", "model", "workload", "platform", "source"];

// An alert that fires day after day is one item, with its latest message. The rarest come first, being news.
function showAlerts({ names, first, last, usage, otherBilling }) {
  let rows = dated(named(tables.alerts, names), first, last);
  if (names.length || !otherBilling.isEmpty) rows = rows.matching(usage, ["period", ...ALERT_KEYS]);
  if (names.some(([name]) => name === "team")) rows = rows.where("team", Boolean);
  const alerts = [...rows.groups("alert", ...ALERT_KEYS).values()]
    .map((days) => ({ ...days.first("alert", ...ALERT_KEYS, "last_date", "message"), day_count: days.sum("day_count") }))
    .sort((a, b) => (a.day_count > 1) - (b.day_count > 1));
  const alertItem = (alert) =>
    item(
      element("p", {}, day(alert.last_date), alert.day_count > 1 && element("small", {}, ` and ${plural(alert.day_count - 1, "earlier day")}`)),
      sentenceCase(alert.alert),
      owner(...ALERT_KEYS.map((name) => alert[name])) || "all usage",
      paragraph(alert.message ?? "It compares with days outside this report. `cacheledger check` has the figures."),
    );
  const [shown, footer] = shortened("alerts", alerts, { least: TOP_ITEMS });
  fill("alerts", alerts.length ? element("ul", {}, ...shown.map(alertItem)) : note("No alert for this usage."), alerts.length && footer);
}
