"""The clouds' bills, of which only the lines for language models are kept."""

from functools import partial

from cacheledger.files.sifting import has_columns
from cacheledger.readers.clouds import layouts, lines
from cacheledger.readers.clouds.skus import SEEDS_VERSION
from cacheledger.readers.reader import Reader

_VERSION = 1 + SEEDS_VERSION

READERS: tuple[Reader, ...] = tuple(
    Reader(name, title, _VERSION, partial(has_columns, needed=layout.needed), partial(lines.read, layout))
    for name, title, layout in (
        ("aws_cur", "an AWS Cost and Usage Report", layouts.AWS),
        ("google_billing", "Google Cloud's billing export", layouts.GOOGLE),
        ("azure_cost", "an Azure cost export", layouts.AZURE),
        ("focus", "a FOCUS export", layouts.FOCUS),
    )
)
