"""The debugger. It uses no thread and no terminal, so that any front end can run it in slices.

Start at debugger.py, which returns data, and moves.py. `commands` and `views` are the language
of its prompt, and driver.py runs a front end beside a window.
"""
