// What the reader has chosen. It is kept in the address, so that a link, a reload and Back restore it.

const allPeriods = tables.periods.objects();
const address = () => new URLSearchParams(location.hash.slice(1));

// A null takes a choice away. Back undoes a filter, and passes over a change of view such as sorting.
function go(changes, { isView = false } = {}) {
  const chosen = address();
  for (const [name, value] of Object.entries(changes)) value === null ? chosen.delete(name) : chosen.set(name, value);
  if (`${chosen}` !== `${address()}`) history[isView ? "replaceState" : "pushState"](null, "", `#${chosen}`);
  draw();
}

const toggle = (name, value) => go({ [name]: address().get(name) === value ? null : value });
const chosenDate = (name) => address().get(name)?.match(/^\d{4}-\d\d-\d\d$/)?.[0];

const billingOf = (basis) => (basis === "subscription" ? "subscription" : "per_token");
const billed = (rows, billing) => rows.where("cost_basis", (basis) => billingOf(basis) === billing);
const dated = (rows, first, last) => {
  const starts = new Set(allPeriods.filter((each) => each.first >= first && each.last <= last).map((each) => each.period));
  return rows.where("period", (period) => period === null || starts.has(period));
};
// By the dimensions that these rows have.
const named = (rows, names) =>
  names
    .filter(([name]) => name in rows.columns)
    .reduce((kept, [name, chosen]) => kept.where(name, (value) => value === chosen || value === null), rows);

function select() {
  const names = [...address()].filter(([name]) => Object.hasOwn(data.dimensions, name));
  const [since, until] = [chosenDate("since") ?? "", chosenDate("until") ?? "9999"];
  const periods = allPeriods.filter(({ first, last }) => last >= since && first <= until);
  const [first, last] = [periods[0]?.first, periods.at(-1)?.last];

  // One kind of billing shows at a time, because a flat plan's dollars are not billed.
  const everyDate = named(tables.usage, names);
  const everyBilling = dated(everyDate, first, last);
  const found = everyBilling.distinct("cost_basis").map(billingOf);
  const billings = Object.keys(BILLINGS).filter((billing) => found.includes(billing));
  const billing = billings.find((each) => each === address().get("billing")) ?? billings[0];
  const usage = billed(everyBilling, billing);

  const rows = (name) => billed(dated(named(tables[name], names), first, last), billing);
  const splitsWorkloads = names.some(([name]) => !data.workload_keys.includes(name));
  return {
    ...{ names, periods, first, last, billing, billings, usage, rows, splitsWorkloads },
    total: usage.total(),
    everyDate: billed(everyDate, billing),
    otherBilling: everyBilling.where("cost_basis", (basis) => billingOf(basis) !== billing),
    // As in `advise`, a finer filter than a workload chooses the workloads that have such usage.
    byWorkload: (name) => (splitsWorkloads ? rows(name).matching(usage, ["period", ...data.workload_keys]) : rows(name)),
  };
}
