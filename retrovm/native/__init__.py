"""The native engine: hot code is translated to WebAssembly, and wasmtime runs it.

`engine` decides when, `regions` what, and `translator` how. Only `runtime` imports wasmtime.
"""
