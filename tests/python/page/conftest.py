import csv
import io
import os
import shutil
from functools import cache
from itertools import count
from urllib.parse import urlencode

import pytest

from fixtures.browsers import Chromium, Firefox
from fixtures.page_workspaces import build_edge_cases, build_people
from support import cacheledger


def plain(text):
    return text.replace("−", "-").replace("\N{THIN SPACE}", " ")


class Report:
    """A report open in a browser."""

    def __init__(self, browser):
        self.browser, self.run, self.click = browser, browser.run, browser.click

    def texts(self, selector):
        """Of the elements that are shown."""
        found = """(selector) => [...document.querySelectorAll(selector)]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent)"""
        return [plain(text) for text in self.run(found, selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def headline(self):
        """Cost, hit rate, net savings and waste."""
        return self.texts(".figure")

    def show_all(self, name):
        if self.text(f"#{name}-more") == "Show all":
            self.run("(id) => document.getElementById(id).click()", f"{name}-more")

    def rows(self, name):
        self.show_all(name)
        cells = """(selector) => [...document.querySelectorAll(selector)]
            .filter((row) => row.checkVisibility())
            .map((row) => [...row.cells].map((cell) => cell.textContent))"""
        return [[plain(text) for text in row] for row in self.run(cells, f"#{name} tbody tr")]

    def table(self, name):
        """Each row's figures, by its first cell."""
        return {first: rest for first, *rest in self.rows(name)}

    def choose(self, **fields):
        """In a list, by an option's words."""
        change = """(name, words) => {
            const field = document.querySelector(`[name=${name}]`);
            const option = [...field.options ?? []].find((each) => each.textContent === words);
            field.value = field.options ? option.value : words;
            field.dispatchEvent(new Event("change", { bubbles: true }));
        }"""
        for name, words in fields.items():
            self.run(change, name, str(words))

    def follow(self, **choices):
        """As by a link."""
        self.run(
            "(hash) => { history.pushState(null, '', hash); dispatchEvent(new PopStateEvent('popstate')) }",
            f"#{urlencode(choices)}",
        )

    def chart(self, name, dataset=0):
        return self.run("(id, i) => [...Chart.getChart(id).data.datasets[i].data]", f"{name}-chart", dataset)

    def download(self, selector):
        content = self.browser.download(selector).decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(content, newline="")))


@pytest.fixture(scope="module", params=[Chromium, Firefox], ids=["chromium", "firefox"])
def browser(request, tmp_path_factory, scratch_home):
    name = request.param.program
    if not (program := shutil.which(name)):
        absent = pytest.fail if os.environ.get("CACHELEDGER_REQUIRE_COMPONENTS") else pytest.skip
        absent(f"{name} is not installed (apt-get install {name})")
    with request.param.started(program, tmp_path_factory.mktemp(name)) as started:
        yield started


@pytest.fixture(scope="session")
def page_file(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("pages"), count()

    @cache
    def page_file(marts, *arguments):
        path = folder / f"{next(numbers)}.html"
        cacheledger(marts.folder, "report", "--format", "html", "-o", path, *arguments)
        return path

    return page_file


@pytest.fixture
def open_report(browser, page_file):
    """Fails the test on a script error, and in Chromium on any request, dialog or console message."""

    def open_report(marts, *arguments, width=1400):
        assert not browser.take_faults()
        browser.resize(width)
        browser.open(page_file(marts, *arguments).as_uri())
        return Report(browser)

    yield open_report
    assert not browser.take_faults()


@pytest.fixture(scope="session")
def edge_cases(tmp_path_factory, scratch_home):
    return build_edge_cases(tmp_path_factory.mktemp("page"))


@pytest.fixture(scope="session")
def people(tmp_path_factory, scratch_home):
    return build_people(tmp_path_factory.mktemp("people"))
