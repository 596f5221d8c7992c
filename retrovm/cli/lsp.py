"""`retrovm lsp`: the language server, which an editor starts."""

from importlib.util import find_spec

from retrovm.cli.options import OptionParser
from retrovm.errors import RetroError


def lsp(arguments: list[str]) -> int:
    parser = OptionParser(
        "retrovm lsp", "Serve assembly and BASIC to an editor, over stdin and stdout."
    )
    parser.add_argument("--stdio", action="store_true", help="changes nothing; editors pass it")
    parser.parse_args(arguments)
    if not find_spec("pygls"):
        raise RetroError("the language server needs another package: pip install pygls")
    from retrovm.lsp.server import serve

    return serve()
