"""The manual's recipes, run as they are written."""

import os
import re
import subprocess
import sys
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from cacheledger.settings.config import Config, read_config
from cacheledger.settings.teams import read_teams
from fixtures.recipes import BIN, block, configure, shell
from support import ROOT, cacheledger


def test_the_cron_line_is_silent_when_all_is_well(tmp_path):
    marts = configure(tmp_path / "warehouse")
    (tmp_path / ".venv").symlink_to(BIN.parent)
    command = block("scheduling.md", "cron").split(maxsplit=5)[5].replace("/srv/cacheledger", str(tmp_path))
    assert (
        shell(
            command,
            "/",
            PATH="/usr/bin:/bin",
            XDG_CACHE_HOME=os.environ["XDG_CACHE_HOME"],
            HOME=str(tmp_path),
        )
        == ""
    )
    assert marts.value("select request_count from fct_cache_hit_rate") == 1


def test_the_example_settings_load_and_the_defaults_are_true(tmp_path):
    for name, page, language in [
        ("example.toml", "settings.md", "toml"),
        ("alerts.toml", "scheduling.md", "toml"),
        ("teams.csv", "settings.md", "csv"),
    ]:
        (tmp_path / name).write_text(block(page, language))
    assert set(read_config(tmp_path / "example.toml").sources) == {"agents", "app", "console"}
    assert read_config(tmp_path / "alerts.toml") == Config()
    assert len(read_teams(tmp_path / "teams.csv", Config())) == 4


def test_the_readme_shows_the_demos_real_output(demo):
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1].splitlines()
    output = demo.output + cacheledger(demo.folder, "advise").stdout
    printed = {line.rstrip() for line in output.splitlines()}
    assert len(shown) > 8 and [line for line in shown if line not in printed] == []


def test_every_command_is_in_the_manual(tmp_path):
    commands = re.findall(
        r"^  (\w+)  ", cacheledger(tmp_path, "--help").stdout.split("Commands:")[1], re.MULTILINE
    )
    manual = (ROOT / "docs/settings.md").read_text()
    assert len(commands) > 10 and [name for name in commands if f"`{name}" not in manual] == []


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for link in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_wheel_runs_the_demo_and_stays_as_it_was(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "site"
    ZipFile(wheel).extractall(installed)
    before = set(installed.rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    assert "Net savings" in cacheledger(tmp_path / "demo", "demo", cwd=tmp_path, env=environment).stdout
    assert set(installed.rglob("*")) == before
    where = [sys.executable, "-c", "from cacheledger.project import PROJECT; print(PROJECT)"]
    assert subprocess.check_output(where, env=environment, text=True).startswith(str(installed))
    assert not [path for path in before if path.name in ("catalog", "actions.py")]
