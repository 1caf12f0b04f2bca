"""The text in a file's bytes."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE


def decoded(data: bytes) -> str:
    """The data as UTF-8, or as UTF-16 if a byte order mark says so. Bad bytes become U+FFFD."""
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.removeprefix(BOM_UTF8).decode("utf-8", "replace")
