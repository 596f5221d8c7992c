"""The native engine: the whole machine as WebAssembly, which wasmtime runs.

The *hardware* module is the same for every ROM. It has the devices, translated by `subset`, an
`interpreter`, and `frames.wat`, which runs frame after frame. A ROM's hot code becomes further
modules: `translated` decides when, `regions` what, and `translator` how. The machine talks only to
`engine`, and only `runtime` imports wasmtime.
"""
