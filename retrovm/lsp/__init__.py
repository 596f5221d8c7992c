"""The language server. docs/language-server.md describes it."""
