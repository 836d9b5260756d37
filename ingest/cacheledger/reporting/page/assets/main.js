// Draws the page for what is chosen.

const SECTIONS = [
  ...[showVerdict, showHeadline, showChanges, showRankings, showFixes, showAlerts, showBreaks, showParts],
  ...[showFates, showReasons, showMisses, showContext, showConversations, showGaps, drawTrends],
];

// A redraw replaces buttons and tables. The reader keeps their place in them.
function keepingPlace(redraw) {
  const focused = document.activeElement;
  const card = focused?.closest(".card");
  const scrolls = [...document.querySelectorAll(".scroll")].map(({ id, scrollTop, scrollLeft }) => [id, scrollLeft, scrollTop]);
  redraw();
  for (const [id, ...place] of scrolls) byId(id)?.scrollTo(...place);
  if (focused && !focused.isConnected) {
    (byId(focused.id) ?? card?.querySelector("select, button") ?? fields.span).focus({ preventScroll: true });
  }
}

function draw() {
  keepingPlace(() => {
    const selection = select();
    for (const show of [showFilters, showScope, showNotices]) show(selection);
    byId("empty").hidden = !selection.usage.isEmpty;
    document.querySelector("main").hidden = selection.usage.isEmpty;
    if (!selection.usage.isEmpty) for (const show of SECTIONS) show(selection);
  });
}

function setPrinting(isOn) {
  isPrinting = isOn;
  draw();
}

byId("preview").remove();
fill("empty", allPeriods.length || data.is_limited ? "No usage matches." : "No usage is loaded yet.");
byId("empty").hidden = false;
if (allPeriods.length) {
  setUpFilters();
  setUpRankings();
  byId("download").onclick = () => downloadUsage(select());
  addEventListener("popstate", draw);
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  // A canvas does not follow the style sheet, so the charts are drawn again in the new colours and size.
  for (const media of ["(prefers-color-scheme: dark)", "print"]) matchMedia(media).onchange = draw;
  draw();
}
document.body.dataset.ready = "";
