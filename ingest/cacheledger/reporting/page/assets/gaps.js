// What the figures leave out or only estimate, and what to do about it.

const NAMED_MODELS = 5;
const LOG_USAGE = "Log the provider's whole usage object.";

function unpricedModels(usage) {
  const models = usage.where("unpriced_tokens", Boolean).totalsBy("model");
  const names = models.sort(descending((total) => total.unpriced_tokens)).map((total) => label(total.model));
  const more = names.length - NAMED_MODELS;
  return names.slice(0, NAMED_MODELS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function usageGaps(usage, total) {
  const unassigned = hasTeams && usage.where("team", (team) => team === "unassigned").sum("total_input_tokens");
  const gaps = [
    ["No price", total.unpriced_tokens, "token", `of ${unpricedModels(usage)}. Their dollars are in no figure.`,
      "Name the model in model_aliases.csv, or price it in prices.csv."],
    ["No cache counts", total.reads_hidden_tokens, "input token", "count as not read, so the hit rate is a floor.", LOG_USAGE],
    ["No write counts", total.writes_hidden_tokens, "input token", "are in neither savings nor waste.", LOG_USAGE],
    ["Writes of unknown fate", total.unknown_tokens, "written token", "may have been read or not, so waste is a range.",
      "Load a log of the calls, with their times and conversation ids, to narrow it."],
    ["No team", unassigned, "input token", "shown as unassigned.", "Add a rule to teams.csv, or a team to the source."],
  ];
  return gaps
    .filter(([, tokens]) => tokens)
    .map(([name, tokens, noun, words, remedy]) => [name, `${plural(tokens, noun)} ${words}`, remedy]);
}

function showGaps({ usage, total }) {
  const gap = ([name, words, remedy]) => element("li", {}, element("h3", {}, name), element("p", {}, words), quiet(remedy));
  const list = (gaps) => element("ul", {}, ...gaps.map(gap));
  const gaps = usageGaps(usage, total);
  if (total.estimate_count) {
    gaps.push(["Estimates", "Some usage has only estimated figures, which have a ~.", "`cacheledger status` says why."]);
  }
  const issues = tables.issues.objects();
  fill(
    "gaps",
    gaps.length ? list(gaps) : note("Every token shown has a price."),
    issues.length && note("These are in the sources, whatever the filters. `cacheledger status` says where."),
    issues.length && list(issues.map(({ issue, meaning, remedy }) => [sentenceCase(issue), meaning, remedy])),
    data.is_limited && note("Faults in whole sources, such as unread files, are left out of a limited report. `cacheledger status` lists them."),
    data.dimensions_left_out.length &&
      note(`To keep the file small, it has no breakdown by: ${data.dimensions_left_out.join(", ")}. A report of one team or month has more.`),
  );
}
