"""Finds what keeps tensors alive after their batch, and the line that stores them.

A `census` follows the program's names to its tensors. `growth` tells from several censuses which name holds
more and more, a `line_watch` sees at which line it does, and the `finder` puts these together.
"""
