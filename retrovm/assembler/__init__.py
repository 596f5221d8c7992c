"""The assembler's stages, in order: lexer, expander, parser, linker, effects. See `retrovm.asm`."""
