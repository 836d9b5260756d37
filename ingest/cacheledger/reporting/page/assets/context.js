// Cost by the size of the prompt, and estimates of what keeping it shorter would save.

function showContext({ rows, total }) {
  const sizes = rows("contexts").totalsBy("starts_above", "context").sort((a, b) => a.starts_above - b.starts_above);
  const columns = [
    textColumn("Tokens in the prompt", (size) => size.context),
    countColumn("Calls", "request_count"),
    { heading: "Cost", text: cost },
    { heading: "Share of all cost", text: (size) => percent(ratio(size.cost_usd, total.cost_usd)) },
  ];
  showCard("contexts", sizes.length);
  fill("contexts", table("contexts", columns, sizes, { size: (size) => size.cost_usd }));

  const habits = new Map(tables.habits.objects().map((habit) => [habit.estimate, habit]));
  const estimates = rows("estimates").totalsBy("estimate").filter((each) => each.estimated_savings_usd >= CENT);
  const estimateItem = ({ estimate, estimated_savings_usd }) => {
    const { summary, remedy, assumption } = habits.get(estimate);
    const worth = element("p", { className: "worth" }, element("small", {}, "about "), dollars(estimated_savings_usd));
    return element("li", {}, worth, element("div", {}, element("h3", {}, summary), paragraph(remedy), quiet(assumption)));
  };
  fill(
    "estimates",
    estimates.length && element("ul", {}, ...estimates.sort(descending((each) => each.estimated_savings_usd)).map(estimateItem)),
    estimates.length && quiet("These savings are estimates. They overlap each other and the fixes."),
  );
}
