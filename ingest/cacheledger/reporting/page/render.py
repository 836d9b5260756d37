"""Puts the data, the scripts and Chart.js into one HTML file."""

import base64
import gzip
from importlib.metadata import distribution
from pathlib import Path

import msgspec
from duckdb import CatalogException, DuckDBPyConnection
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cacheledger.errors import OutdatedMartsError
from cacheledger.reporting import figures, report
from cacheledger.reporting.page.data import page_data
from cacheledger.reporting.slices import Filters
from cacheledger.reporting.totals import totals

_ASSETS = Path(__file__).with_name("assets")
_CHART_JS = "chartkick/django/static/chartkick/Chart.bundle.js"


def render_page(db: DuckDBPyConnection, filters: Filters, *, shows_names: bool = False) -> str:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    overall = totals(db, [], filters).rows
    try:
        data = page_data(db, filters, shows_names=shows_names)
    except CatalogException:
        raise OutdatedMartsError from None
    packed = gzip.compress(msgspec.json.encode(data), compresslevel=4, mtime=0)
    return templates.get_template("page.html").render(
        data=base64.b64encode(packed).decode(),
        chart_js=Path(str(distribution("chartkick").locate_file(_CHART_JS))).read_text(encoding="utf-8"),
        asset=lambda name: (_ASSETS / name).read_text(encoding="utf-8"),
        filters=filters,
        overall=overall,
        shows_names=shows_names,
        has_estimated_tokens=any(data["tables"]["usage"]["estimated_token_count"]),
        report=report,
        dollars=figures.dollars,
        percent=figures.percent,
    )
