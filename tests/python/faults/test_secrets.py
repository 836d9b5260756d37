import pytest

from cacheledger.files.secrets import mask_secrets

FILLER = "simulated0" * 4


@pytest.mark.parametrize("start", ["sk-ant-", "AIza", "xai-", "gsk_", "hf_", "pplx-", f"{FILLER}JQQJ99"])
def test_a_key_is_masked_whole(start):
    masked = mask_secrets(f"Bearer {start}{FILLER}")
    assert masked.startswith("Bearer key-")
    assert "simulated" not in masked


@pytest.mark.parametrize("name", ["xai-production-key-of-the-search-team", "hf_inference", "0123abcd" * 8])
def test_a_name_or_a_hash_is_kept(name):
    assert mask_secrets(name) == name
