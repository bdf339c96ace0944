"""Reports how the program ends, which the JVM cannot see when Python has started it.

A program that is killed reports nothing. The listener knows that it would have, and so needs no
signal handler here, which would delay the program's death.
"""

from __future__ import annotations

import atexit
import builtins
import dis
import functools
import importlib
import os
import sys
import threading
import traceback
from contextlib import suppress
from types import FrameType
from typing import Any, Callable

_LISTENER = "io.emberline.agent.internal.input.exit.PythonProgram"
# The listener answers within its own shutdown.timeout. This only bounds a JVM that hangs.
_PATIENCE_SECONDS = 15
_INTERRUPTED = 130


class _Program:
    """The running program, known by the outermost frame of its main thread."""

    def __init__(self, frame: FrameType, context: Any) -> None:
        self._frame = frame
        self._context = context
        self._reporting_process: int | None = None
        self._requested_status: int | None = None

    def introduce(self) -> None:
        """Promises the listener a report, once there is a JVM."""
        if self._context._jvm is not None and self._reporting_process is None:
            # Without the jar, Py4J takes the class for a package, which cannot be called.
            with suppress(TypeError):
                getattr(self._context._jvm, _LISTENER).running()
                self._reporting_process = os.getpid()

    def noting_its_status(self, leave: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(leave)
        def noted(*args: Any, **kwargs: Any) -> Any:
            try:
                return leave(*args, **kwargs)
            except SystemExit as request:
                if threading.current_thread() is threading.main_thread():
                    code = request.code
                    self._requested_status = (
                        code % 256 if isinstance(code, int) else int(code is not None)
                    )
                raise

        return noted

    def reporting_its_status(self, leave: Callable[[int], Any]) -> Callable[[int], Any]:
        @functools.wraps(leave)
        def reported(status: int) -> Any:
            self._report(lambda listener: listener.exits(status % 256))
            return leave(status)

        return reported

    def report_ending(self) -> None:
        self._report(self._tell_ending)

    def _tell_ending(self, listener: Any) -> None:
        last_step = dis.opname[self._frame.f_code.co_code[self._frame.f_lasti]]
        # Python keeps the exception that it has printed, but not a SystemExit.
        trace = getattr(sys, "last_traceback", None)
        if last_step.startswith("RETURN_"):
            listener.exits(0)
        elif trace is None or trace.tb_frame is not self._frame:
            listener.exits(self._requested_status)
        elif isinstance(sys.last_value, KeyboardInterrupt):
            listener.exits(_INTERRUPTED)
        else:
            listener.dies(
                "".join(traceback.format_exception_only(sys.last_type, sys.last_value)),
                "".join(traceback.format_exception(sys.last_type, sys.last_value, trace)),
            )

    def _report(self, tell: Callable[[Any], Any]) -> None:
        """Opens a connection of its own, since the program's may still wait for an action."""
        if self._reporting_process == os.getpid():
            with suppress(Exception):
                py4j = sys.modules["py4j.java_gateway"]
                known = self._context._gateway.gateway_parameters
                own = py4j.GatewayParameters(
                    known.address,
                    known.port,
                    auth_token=known.auth_token,
                    read_timeout=_PATIENCE_SECONDS,
                )
                tell(getattr(py4j.JavaGateway(gateway_parameters=own).jvm, _LISTENER))


def _outermost_frame() -> FrameType | None:
    """Returns None in a shell or a notebook, whose end says nothing of the code that it ran."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    while frame and frame.f_back:
        frame = frame.f_back
    is_shell = hasattr(sys, "ps1") or sys.flags.inspect or hasattr(builtins, "get_ipython")
    if is_shell or not frame or frame.f_globals.get("__name__") not in ("__main__", "runpy"):
        return None
    return frame


def install() -> None:
    try:
        context = importlib.import_module("pyspark").SparkContext
        start_jvm = vars(context)["_ensure_initialized"].__func__
    except (ImportError, AttributeError, KeyError):
        return  # a client of Spark Connect has no JVM
    frame = _outermost_frame()
    if frame is None:
        return
    program = _Program(frame, context)

    @functools.wraps(start_jvm)
    def start_and_introduce(*args: Any, **kwargs: Any) -> None:
        start_jvm(*args, **kwargs)
        program.introduce()

    context._ensure_initialized = classmethod(start_and_introduce)
    program.introduce()
    atexit.register(program.report_ending)
    quitter = importlib.import_module("_sitebuiltins").Quitter  # exit() and quit()
    for owner, name in ((sys, "exit"), (quitter, "__call__")):
        setattr(owner, name, program.noting_its_status(getattr(owner, name)))
    setattr(os, "_exit", program.reporting_its_status(os._exit))  # noqa: B010
