"""The native engine: the whole machine as WebAssembly, which wasmtime or a browser runs.

The *hardware* module is the same for every ROM. It has the devices, translated by `subset`, an
`interpreter`, and `frames.wat`, which runs frame after frame. A ROM's hot code becomes further
modules: `translated` decides when, `regions` what, and `translator` how. The machine talks only to
`engine`, and only `modules` and `runtime` import wasmtime. `backend` chooses between that and a
browser, where no region is translated.

Python hands the module a *plan* of the input to come. The module never calls Python. It returns at
a limit or a breakpoint, or it *gives up*, having changed nothing, at an instruction that would
fault or that needs the host. `vm.py` then runs that one instruction.

A *region* of translated code never faults, and never ends a frame by its budget. Where it might, it
hands its state to the module's interpreter. The module and the regions are cached on disk as
machine code, under a hash of the source that made them. The module's portable form is `prebuilt`.
"""
