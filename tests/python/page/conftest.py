import os
import shutil
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

from fixtures.page_workspaces import build_edge_cases
from support import cacheledger


class Report:
    """A report open in Chromium."""

    def __init__(self, page):
        self.page = page

    def text(self, selector):
        return self.page.inner_text(selector).replace("−", "-")

    def headline(self):
        """Cost, hit rate, net savings and wasted writes."""
        return [text.replace("−", "-") for text in self.page.locator(".figure").all_inner_texts()]

    def table(self, name):
        """Each row's figures, by its first cell."""
        lines = self.page.locator(f"#{name} tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
        return {first: [text.replace("−", "-") for text in rest] for first, *rest in lines}

    def choose(self, **fields):
        for name, value in fields.items():
            field = self.page.locator(f"#filters [name={name}]")
            field.fill(str(value)) if name in ("since", "until") else field.select_option(value)

    def chart(self, name, dataset=0):
        return self.page.evaluate(
            "([id, dataset]) => Chart.getChart(id).data.datasets[dataset].data", [f"{name}-chart", dataset]
        )


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if not program:
        absent = pytest.fail if os.environ.get("CACHELEDGER_REQUIRE_COMPONENTS") else pytest.skip
        absent("Chromium is not installed (apt-get install chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_report(browser, tmp_path):
    """Fails the test on any request, dialog, console message or script error."""
    faults, pages, numbers = [], [], count()

    def open_report(marts, *arguments, **options):
        path = tmp_path / f"{next(numbers)}.html"
        cacheledger(marts.folder, "report", "--format", "html", "-o", path, *arguments)
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, faults.append)
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_selector("body[data-ready]")
        return Report(page)

    yield open_report
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def edge_cases(tmp_path_factory, scratch_home):
    return build_edge_cases(tmp_path_factory.mktemp("page"))
