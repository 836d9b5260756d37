// What the figures leave out or only estimate.

const NAMED_MODELS = 5;

function unpricedModels(usage) {
  const models = usage.where("unpriced_tokens", Boolean).totalsBy("model");
  const names = models.sort(descending((total) => total.unpriced_tokens)).map((total) => total.key);
  const more = names.length - NAMED_MODELS;
  return names.slice(0, NAMED_MODELS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function usageGaps(usage, total) {
  const unassigned = usage.where("team", (team) => team === "unassigned").sum("total_input_tokens");
  const gaps = [
    ["No price", total.unpriced_tokens, "token", `of ${unpricedModels(usage)}. Their dollars are in no figure.`],
    ["No cache counts", total.reads_hidden_tokens, "input token", "count as not read, so the hit rate is a floor."],
    ["No write counts", total.writes_hidden_tokens, "input token", "are in neither savings nor waste."],
    ["Writes of unknown fate", total.unknown_tokens, "written token", "may have been read or not, so waste is a range."],
    ["No team", unassigned, "input token", "shown as unassigned."],
  ];
  return gaps.filter(([, tokens]) => tokens).map(([name, tokens, noun, words]) => [name, `${plural(tokens, noun)} ${words}`]);
}

function showGaps(usage, total, issues, isLimited) {
  const item = ([name, words]) => element("li", {}, element("h3", {}, name), element("p", {}, words));
  const list = (items) => element("ul", {}, ...items.map(item));
  const gaps = usageGaps(usage, total);
  if (total.estimate_count) gaps.push(["Estimates", "Some usage has only estimated figures. Savings that include it have a ~."]);
  fill(
    "gaps",
    gaps.length ? list(gaps) : note("Every token shown has a price and a team."),
    issues.length && note("In all the sources, whatever the filters (details: cacheledger status)"),
    issues.length && list(issues.map((issue) => [sentenceCase(issue.issue), issue.meaning])),
    isLimited && note("Faults in whole sources, such as unread files, are left out of a limited report: see cacheledger status."),
  );
}
