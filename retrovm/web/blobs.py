"""Bytes as compact text for a page. `page/unpack.js` turns them back."""

import base64
import gzip


def pack(data: bytes) -> str:
    # Without a time in the header, the same game always gives the same page.
    return base64.b64encode(gzip.compress(data, mtime=0)).decode("ascii")
