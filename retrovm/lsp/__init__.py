"""The language server. docs/editors.md describes it."""
