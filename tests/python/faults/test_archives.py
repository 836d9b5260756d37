import json
import zipfile

from bodies.examples import logged, message
from support import cacheledger


def test_a_damaged_lzma_member_is_called_damaged(tmp_path):
    path = tmp_path / "logs.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.jsonl", json.dumps(logged(message())))
    packed = path.read_bytes()
    path.write_bytes(packed[:60] + b"\xff" * 10 + packed[70:])
    result = cacheledger(tmp_path / "warehouse", "load", path, status=1)
    assert "the archive is damaged" in result.stdout + result.stderr
