// The change in cost from the period before: where it fell, and its effects as `compare` found them.

const DAY = 86_400_000;
const addDays = (date, days) => new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
const daysFrom = (first, last) => (Date.parse(last) - Date.parse(first)) / DAY;

// These dates with the first day of the period before them, if the file has all of that period.
function withPeriodBefore(first, last) {
  const offered = data.spans.findLast((each) => each.first === first && each.last === last);
  if (offered) return offered.before && offered;
  const before = addDays(first, -daysFrom(first, last) - 1);
  return allPeriods.some((period) => period.first === before) ? { before, first, last } : null;
}

// Effects are stored for all usage and for single values. One of those may be just the usage that is chosen.
function storedEffects({ names, billing, everyDate }, dates) {
  const size = (rows) => dated(rows, dates.before, dates.last).indexes.length;
  const chosenSize = size(everyDate);
  const stored = tables.effects
    .where("span", (number) => data.spans[number] === dates)
    .where("is_plan", (isPlan) => isPlan === (billing === "subscription"));
  for (const scope of [["", ""], ...names]) {
    const [effects] = stored.where("dimension", (name) => name === scope[0]).where("value", (value) => value === scope[1]).objects();
    if (effects && size(billed(named(tables.usage, [scope]), billing)) === chosenSize) return effects;
  }
  return null;
}

function effectsTable(effects) {
  const rows = Object.entries(data.effects).map(([effect, meaning]) => ({ effect, meaning, change_usd: effects[`${effect}_usd`] }));
  const columns = [
    textColumn("Effect", (row) => `${sentenceCase(row.effect)}: ${row.meaning}`),
    { heading: "Change", text: (row) => signed(row.change_usd) },
  ];
  return table("effects", columns, rows, { size: (row) => row.change_usd, colour: changeColour });
}

const changeColour = (row) => (row.change_usd > 0 ? "waste" : "good");
const sideCost = (rows) => (!rows || rows.isEmpty ? 0 : rows.sum("cost_usd"));

function moversTable(name, before, after) {
  const sides = [before, after].map((side) => side.groups(name));
  const rows = [...new Set(sides.flatMap((side) => [...side.keys()]))].map((key) => {
    const [before_usd, after_usd] = sides.map((side) => sideCost(side.get(key)));
    const change_usd = before_usd === null || after_usd === null ? null : after_usd - before_usd;
    return { [name]: key, before_usd, after_usd, change_usd };
  });
  const columns = [
    textColumn(data.dimensions[name], (row) => label(row[name]), (row) => toggle(name, row[name])),
    dollarColumn("Before", "before_usd"),
    dollarColumn("After", "after_usd"),
    { heading: "Change", text: (row) => signed(row.change_usd) },
  ];
  rows.sort(descending((row) => Math.abs(row.change_usd)));
  return table("movers", columns, rows, { size: (row) => row.change_usd, colour: changeColour, least: 4 });
}

function showChanges(selection) {
  const { first, last, everyDate } = selection;
  // Without a period before the chosen dates, two periods within them are compared.
  const dates = withPeriodBefore(first, last) ?? data.spans.find((each) => each.before >= first && each.last <= last);
  const eve = dates && addDays(dates.first, -1);
  const [before, after] = dates ? [dated(everyDate, dates.before, eve), dated(everyDate, dates.first, dates.last)] : [];
  const hasUsage = dates && !(before.isEmpty && after.isEmpty);
  showCard("change", hasUsage);
  if (!hasUsage) return;

  const [earlier, later] = [before, after].map(sideCost);
  const isKnown = earlier !== null && later !== null;
  const side = (rows, ...days) => `${rows.isEmpty ? "no usage" : cost(rows.total())} in ${span(...days)}`;
  fill(
    "change",
    isKnown && element("b", {}, `${signed(later - earlier)}: `),
    `from ${side(before, dates.before, eve)} to ${side(after, dates.first, dates.last)}.`,
    data.ends_today && dates.last === allPeriods.at(-1).last && " The last day was unfinished.",
  );
  const effects = isKnown && storedEffects(selection, dates);
  const command = `cacheledger compare --before ${dates.before}..${eve} --after ${dates.first}..${dates.last}`;
  const advice = isKnown
    ? `The file holds the effects for the periods in its list, and for one filter at a time. For this choice, run \`${command}\` with your filters.`
    : "One period's usage has no price, so the change is unknown.";
  const unsplit = before.sum("unsplit_usd") + after.sum("unsplit_usd");
  fill(
    "effects",
    effects ? effectsTable(effects) : note(advice),
    effects && unsplit && quiet(`${dollars(unsplit)} is not split by kind of token, so a change in its caching shows as price.`),
  );
  fill("movers", moversTable(nextDimension(dated(everyDate, dates.before, dates.last)), before, after));
}
