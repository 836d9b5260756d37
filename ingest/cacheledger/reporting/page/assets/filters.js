// The controls at the top, and the words that say what is chosen.

const form = byId("filters");
const fields = form.elements;
const VIEWS = /^(since|until|billing|\w+_(by|order))$/; // what the address may hold besides dimensions
const SPAN_NAMES = {
  latest: ["Latest", ({ first, last }) => `Last ${daysFrom(first, last) + 1} days`],
  month: ["Months", ({ first }) => monthNames.format(new Date(first))],
  week: ["Weeks", ({ first, last }) => span(first, last)],
};

function setUpFilters() {
  for (const key of ["team", "model"]) {
    const names = tables.usage.distinct(key).sort(new Intl.Collator("en", { numeric: true }).compare);
    fields[key].append(new Option(`All ${key}s`, ""), ...names.filter(Boolean).map((name) => new Option(name, name)));
  }
  fields.team.parentNode.hidden = !hasTeams;
  fields.billing.append(...Object.entries(BILLINGS).map(([billing, words]) => new Option(words, billing)));

  for (const [kind, [label, words]] of Object.entries(SPAN_NAMES)) {
    const options = data.spans.flatMap((each, i) => (each.kind === kind ? new Option(words(each), i) : []));
    if (options.length) fields.span.append(element("optgroup", { label }, ...options));
  }
  for (const key of ["since", "until"]) Object.assign(fields[key], { min: allPeriods[0].first, max: allPeriods.at(-1).last });

  form.onchange = ({ target: { name, value } }) => {
    if (name === "span") go({ since: data.spans[value]?.first ?? null, until: data.spans[value]?.last ?? null });
    else if (!/^0\d{3}-/.test(value) || fields[name].type !== "date") go({ [name]: value || null }); // or a year is half typed
  };
  form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => go(Object.fromEntries([...address().keys()].map((name) => [name, null])));
  form.hidden = false;
}

function showFilters({ names, periods, first, last, billing, billings }) {
  const offered = data.spans.findLastIndex((each) => each.kind !== "day" && each.first === first && each.last === last);
  const values = {
    billing,
    team: address().get("team") ?? "",
    model: address().get("model") ?? "",
    span: periods.length === allPeriods.length ? "all" : offered < 0 ? "other" : `${offered}`,
    since: chosenDate("since") ?? fields.since.min,
    until: chosenDate("until") ?? fields.until.max,
  };
  // Setting a date field, even to its own value, would interrupt typing in it.
  for (const [name, value] of Object.entries(values)) if (fields[name].value !== value) fields[name].value = value;
  fields.billing.parentNode.hidden = billings.length < 2;
  byId("clear").disabled = !`${address()}`;

  const chip = (id, words, changes) => Object.assign(button(`chip-${id}`, words, () => go(changes)), { title: "Remove this filter" });
  fill(
    "chips",
    ...names.map(([name, value]) => chip(name, `${data.dimensions[name]}: ${label(value)}`, { [name]: null })),
    first && periods.length < allPeriods.length && chip("dates", span(first, last), { since: null, until: null }),
  );
}

function showScope({ usage, first, last }) {
  const grain = data.grain !== "day" && `in whole ${data.grain}s`;
  const counted = (key) => plural(usage.distinct(key).length, key);
  const scope = usage.isEmpty ? [] : [span(first, last), grain, hasTeams && counted("team"), counted("model")];
  fill("scope", scope.filter(Boolean).join(" · "));
}

function showNotices({ otherBilling, billing }) {
  const apart = billing === "subscription"
    ? `Usage billed per token (${cost(otherBilling.total())})`
    : `Usage on flat plans (${cost(otherBilling.total())} at list prices, not billed)`;
  const foreign = [...address().keys()].filter((name) => !Object.hasOwn(data.dimensions, name) && !VIEWS.test(name));
  fill(
    "notice",
    !otherBilling.isEmpty && element("p", {}, `${apart} is kept apart from these figures. Change Billing to see it.`),
    foreign.length && element("p", {}, `The address filters by ${foreign.join(", ")}, which this file lacks, so that is ignored.`),
  );
}
