// The charts over time, drawn by Chart.js.

const DENSE = 60; // periods, past which there is no room between them
const MOST_DAYS = 120;
const MONDAY = 1;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function drawTrend(id, { type, labels, titles, choose, datasets, tick, describe, range = {}, empty }) {
  const canvas = byId(id);
  Chart.getChart(canvas)?.destroy();
  const hasValues = datasets.some(({ data }) => data.some((value) => (type === "bar" ? value : value !== null)));
  if (hasValues) delete canvas.parentNode.dataset.empty;
  else canvas.parentNode.dataset.empty = empty;

  const text = { color: colour("quiet"), font: { family: getComputedStyle(canvas).fontFamily, size: 11 } };
  const axis = { stacked: type === "bar", border: { display: false } };
  new Chart(canvas, {
    type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      // Drawing again destroys this chart, so it waits until Chart.js has finished with the click.
      onClick: (_, [item]) => item && setTimeout(choose, 0, item.index),
      interaction: { mode: "index", intersect: false },
      datasets: { bar: { maxBarThickness: 36, categoryPercentage: 1, barPercentage: labels.length > DENSE ? 1 : 0.75 } },
      scales: {
        x: {
          ...axis,
          offset: true,
          grid: { display: false },
          ticks: { ...text, maxRotation: 0, maxTicksLimit: 6, autoSkipPadding: 14, sampleSize: 12 },
        },
        y: { ...axis, ...range, grid: { color: colour("line") }, ticks: { ...text, maxTicksLimit: 6, callback: tick } },
      },
      plugins: {
        legend: { display: datasets.length > 1, onClick: null, labels: { ...text, boxWidth: 10, boxHeight: 10 } },
        tooltip: {
          displayColors: false,
          filter: (item) => item.datasetIndex === 0,
          callbacks: { title: ([item]) => item && titles(item.dataIndex), label: (item) => describe(item.dataIndex) },
        },
      },
    },
  });
}

// Each step of the time axis with its usage, if it has any. A long run of days is drawn by weeks.
function timeSteps(usage, periods, isByWeek) {
  const found = usage.groups("period");
  const steps = [];
  for (const { period, first, last } of periods) {
    if (!isByWeek || !steps.length || new Date(first).getUTCDay() === MONDAY) steps.push({ first, indexes: [] });
    const step = steps.at(-1);
    Object.assign(step, { last, indexes: step.indexes.concat(found.get(period)?.indexes ?? []) });
  }
  return steps.map(({ first, last, indexes }) => {
    return { first, last, total: indexes.length ? new Rows(usage.columns, indexes).total() : null };
  });
}

function drawTrends({ usage, total: overall, periods }) {
  const { grain } = data;
  const isByWeek = grain === "week" || (grain === "day" && periods.length > MOST_DAYS);
  for (const node of document.querySelectorAll(".grain")) node.textContent = isByWeek ? "week" : grain;
  const steps = timeSteps(usage, periods, isByWeek);
  const totals = steps.map((step) => step.total);
  const series = (value) => totals.map((total) => (total ? value(total) : null));
  const described = (words) => (i) => (totals[i] ? words(totals[i]) : "no usage");
  const whyEmpty = (amount) => (isCacheUnused(overall) ? NOT_USED : amount === null ? UNKNOWN : "none");
  const time = {
    labels: steps.map(({ first }) => (grain === "month" ? monthNames : dayNames).format(new Date(first))),
    titles: (i) => span(steps[i].first, steps[i].last),
    choose: (i) => go({ since: steps[i].first, until: steps[i].last }),
  };

  drawTrend("cost-chart", {
    ...time,
    type: "bar",
    datasets: [{ data: series((total) => total.cost_usd), backgroundColor: colour("accent") }],
    tick: roughDollars,
    describe: described(cost),
    empty: overall.cost_usd === null ? UNKNOWN : "none",
  });

  const rates = series(hitRate);
  const isSparse = rates.length < 3 || rates.includes(null);
  drawTrend("hit-chart", {
    ...time,
    type: "line",
    datasets: [{
      data: rates,
      borderColor: colour("accent"),
      borderWidth: 2,
      backgroundColor: `${colour("accent")}1f`,
      fill: !isSparse,
      pointBackgroundColor: colour("accent"),
      pointRadius: isSparse ? (rates.length > DENSE ? 1 : 2.5) : 0,
      spanGaps: true,
      segment: { borderDash: ({ p0, p1 }) => (p0.skip || p1.skip ? [2, 4] : undefined) },
      clip: false,
    }],
    range: { min: 0, max: 1 },
    tick: (rate) => `${Math.round(rate * 100)}%`,
    describe: described(rate),
    empty: UNKNOWN,
  });

  const saved = series((total) => total.net_savings_usd);
  drawTrend("savings-chart", {
    ...time,
    type: "bar",
    datasets: [{ data: saved, backgroundColor: saved.map((amount) => colour(amount < 0 ? "bad" : "good")) }],
    tick: roughDollars,
    describe: described(savings),
    empty: whyEmpty(overall.net_savings_usd),
  });

  const parts = [
    [overall.unknown_usd ? "Surely unread" : "Unread writes", "wasted_usd", "waste"],
    ["Idle storage", "idle_storage_usd", "unknown"],
    ["Perhaps unread", "unknown_usd", "maybe"],
  ];
  drawTrend("waste-chart", {
    ...time,
    type: "bar",
    datasets: parts
      .filter(([, name]) => name === "wasted_usd" || overall[name])
      .map(([label, name, hue]) => ({ label, data: series((total) => total[name]), backgroundColor: colour(hue) })),
    tick: roughDollars,
    describe: described(waste),
    empty: whyEmpty(overall.wasted_usd),
  });
}
