"""Keep API keys out of the warehouse."""

import hashlib
import re

_SECRET = re.compile(
    r"\b(?:sk-|AIza|ABSK|bedrock-api-key-)[\w+/=-]{20,}"
    r"|\b(?:xai-|gsk_|hf_|pplx-)[A-Za-z0-9]{30,}"  # names start like this too, but have dashes
    r"|\b[A-Za-z0-9]{32,64}JQQJ99[A-Za-z0-9]{20,}"  # Azure marks its keys in the middle
)
_WORDS = re.compile(r"[a-z0-9]{1,19}(?:[-_/][a-z0-9]{0,19})+")


def mask_secrets(text: str) -> str:
    """Replace each key by a label that tells keys apart and cannot be used as one."""
    return _SECRET.sub(_label, text)


def mask_name(text: str) -> str:
    """The same for a label that is seldom a key, where sk-customer-support-team is only a name."""
    return _SECRET.sub(lambda found: found[0] if _WORDS.fullmatch(found[0]) else _label(found), text)


def _label(secret: re.Match[str]) -> str:
    return f"key-{hashlib.sha256(secret[0].encode()).hexdigest()[:8]}...{secret[0][-4:]}"
