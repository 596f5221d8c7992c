"""The Code view, which draws the debugger's `code_view` and calls its moves.

Read tab.py first. It places the parts, which are buttons.py, source.py (with syntax.py), stack.py
and calls.py, and they write with style.py. control.py moves the machine, and draws nothing.
"""
