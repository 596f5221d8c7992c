"""The Debug Adapter Protocol, by which an editor drives the debugger."""
