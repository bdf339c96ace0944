"""Tells Emberline's listener what only Python knows of a PySpark program.

`import emberline` notes the line that started each action, and reports how the program ended. It
has no functions to call. It handles no signal, and changes nothing about how a program stops.
"""

from __future__ import annotations

from emberline import _ending, _lines

__all__: list[str] = []

_lines.install()
_ending.install()
