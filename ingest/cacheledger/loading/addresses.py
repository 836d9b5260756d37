"""Loading never touches the network, so a path that is a URL gets the command that fetches it."""

import re
import shlex

from cacheledger.errors import UserError

_ADDRESS = re.compile(r"([a-z][a-z0-9+]+):/+(?:[^/@]*@)?([^?#]*)", re.IGNORECASE)  # without its credentials
_DUMP = (
    "mkdir -p exports; psql -d DATABASE -c '\\copy \"LiteLLM_SpendLogs\" to exports/litellm.csv csv header'"
)


def refuse_address(path: str, place: str = "") -> None:
    """A `Path` has made one slash of the two, so either will do."""
    if not (parts := _ADDRESS.match(path)):
        return
    scheme, rest = parts[1].lower(), parts[2]
    page = "docs/sources.md" if scheme.startswith("postgres") else "docs/cloud-bills.md"
    raise UserError(
        f"{place}{scheme}://{rest} is an address, and cacheledger reads only local files. Fetch it first:\n"
        f"    {_command(scheme, rest)}\nThen load exports/. {page} shows how to schedule that."
    )


def _command(scheme: str, rest: str) -> str:
    is_file = re.search(r"/[^/]*\.\w+$", rest) is not None
    if scheme.startswith("s3"):
        return f"aws s3 {'cp' if is_file else 'sync'} {shlex.quote(f's3://{rest}')} exports/"
    if scheme in ("gs", "gcs"):
        verb = "cp" if is_file else "rsync --recursive"
        return f"gcloud storage {verb} {shlex.quote(f'gs://{rest}')} exports/"
    if scheme in ("az", "abfs", "abfss", "wasb", "wasbs"):
        return "azcopy copy 'https://ACCOUNT.blob.core.windows.net/CONTAINER/PATH' exports/ --recursive"
    if ".core.windows.net" in rest:
        return f"azcopy copy {shlex.quote(f'https://{rest}')} exports/ --recursive"
    if scheme.startswith("postgres"):
        return _DUMP
    if scheme in ("bq", "bigquery"):
        return "bq extract --destination_format=PARQUET DATASET.TABLE 'gs://BUCKET/billing-*.parquet'"
    return f"curl -fLO --create-dirs --output-dir exports {shlex.quote(f'{scheme}://{rest}')}"
