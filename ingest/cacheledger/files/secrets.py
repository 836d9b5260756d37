"""Keep API keys out of the warehouse."""

import hashlib
import re

_SECRET = re.compile(r"\b(?:sk-|AIza|ABSK|bedrock-api-key-)[\w+/=-]{20,}")


def mask_secrets(text: str) -> str:
    """Replace each key by a label that tells keys apart and cannot be used as one."""
    return _SECRET.sub(_label, text)


def _label(secret: re.Match[str]) -> str:
    return f"key-{hashlib.sha256(secret[0].encode()).hexdigest()[:8]}...{secret[0][-4:]}"
