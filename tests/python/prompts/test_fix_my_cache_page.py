"""docs/fix-my-cache.md, run as it is written, prints what it shows."""

import os
import re
from decimal import Decimal

import pytest

from fixtures.recipes import BIN, assert_shown, blocks, follow
from support import ROOT, Marts


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")
    environment = os.environ | {
        "PATH": f"{BIN}:{os.environ['PATH']}",
        "PYTHONPATH": f"{ROOT / 'tests/python'}:{ROOT / 'ingest'}",
    }
    _setup, *steps = blocks("fix-my-cache.md")
    marts = Marts(folder / "warehouse")
    marts.outputs = follow(steps, folder, **environment)
    return marts


def test_the_page_shows_the_real_output(marts):
    assert len(marts.outputs) == 6
    for shown, printed in marts.outputs:
        assert_shown(shown, printed)


def test_the_providers_bill_falls_by_what_was_promised(marts):
    printed = "".join(printed for _, printed in marts.outputs)
    before, after = map(Decimal, re.findall(r"provider billed \$([\d.]+)", printed))
    promised = Decimal(re.search(r"\(stabilize_prefix\): \$([\d.]+)", printed)[1])
    assert before - after == pytest.approx(promised, rel=Decimal("0.02"))
