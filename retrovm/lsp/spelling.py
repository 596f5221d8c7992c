"""The editor's own way to a file, which may lead through symbolic links.

To an editor, another path is another file: it would open a second tab, with a text of its own.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from retrovm.lsp.analysis import file_key


def respell(path: Path, known: Iterable[Path]) -> Path:
    """The path as seen from the nearest folder that lies above one that the editor has named."""
    file = file_key(path)
    path = Path(os.path.normpath(path))
    if file_key(path) != file:  # A `..` after a link does not lead back.
        path = Path(file)
    ways = [
        (len(rest := path.relative_to(start).parts), folder.joinpath(*rest))
        for named in known
        for folder in named.parents
        for start in (folder, Path(file_key(folder)))
        if path.is_relative_to(start)
    ]
    return min(ways)[1] if ways else path
