"""The debugger. `core` is its logic and returns data; `commands` and `views` are its prompt."""
