"""The other tools, each installed on first use."""

import subprocess
import sys
from pathlib import Path

from measure import Timing, measure


def ccusage(work: Path, transcripts: Path) -> Timing:
    folder = work / "ccusage"
    if not folder.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "ccusage@20.0.24"], check=True)
    (binary,) = folder.glob("node_modules/@ccusage/*/bin/ccusage")
    binary.chmod(0o755)
    return measure(
        [binary, "claude", "daily", "--offline", "--json"], work, {"CLAUDE_CONFIG_DIR": transcripts}
    )


def token_bill(work: Path, transcripts: Path) -> Timing:
    folder = work / "tokenbill"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "tokenbill==0.2.0"], check=True)
    options = ["--jobs", "2", "--claude-dir", transcripts / "projects", "--billing-path", "api_key"]
    return measure([folder / "bin/tokenbill", "scan", *options], work)
