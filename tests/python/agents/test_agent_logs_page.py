"""docs/agent-logs.md, run as it is written, prints what it shows."""

import os

from fixtures.recipes import BIN, assert_shown, blocks, follow, shell
from support import ROOT


def test_the_page_shows_the_real_output(tmp_path):
    (_, setup), *steps = blocks("agent-logs.md")
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    (generate,) = (line for line in setup.splitlines() if "fixtures.developer" in line)
    shell(generate.replace("/tmp/developer", str(tmp_path)), ROOT, **environment)
    outputs = follow(steps, tmp_path, **environment)
    assert len(outputs) == 5
    for shown, printed in outputs:
        assert_shown(shown, printed)
