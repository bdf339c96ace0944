"""Tells Spark which line of a PySpark program started each write and SQL statement.

PySpark does so only for `collect` and a few other actions. This adds the rest, and
the line then shows in the `emberline_origin` facet, the event log and Spark's UI. Nothing here can
fail a job: where the line cannot be noted, the call goes ahead without it.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
import threading
from contextlib import suppress
from typing import Any, Callable

_CALL_SITE = "callSite.short"
# A streaming query's thread replaces the call site, but keeps the other properties it inherits.
_STREAM_SITE = "emberline.streamSite"

_FRAME_ACTIONS = "count show isEmpty checkpoint localCheckpoint"
_RDD_WRITES = (
    "saveAsTextFile saveAsPickleFile saveAsSequenceFile saveAsHadoopFile saveAsHadoopDataset"
    " saveAsNewAPIHadoopFile saveAsNewAPIHadoopDataset"
)
# Module, class and methods. Each version of PySpark has only some of them.
_ACTIONS = (
    ("pyspark.sql.session", "SparkSession", "sql"),
    ("pyspark.sql.catalog", "Catalog", "createTable"),
    ("pyspark.sql.dataframe", "DataFrame", _FRAME_ACTIONS),
    ("pyspark.sql.classic.dataframe", "DataFrame", _FRAME_ACTIONS),
    (
        "pyspark.sql.readwriter",
        "DataFrameWriter",
        "save saveAsTable insertInto csv jdbc json orc parquet text xml",
    ),
    (
        "pyspark.sql.readwriter",
        "DataFrameWriterV2",
        "append create createOrReplace overwrite overwritePartitions replace",
    ),
    ("pyspark.sql.merge", "MergeIntoWriter", "merge"),
    ("pyspark.sql.streaming", "DataStreamWriter", "start toTable"),
    ("pyspark", "RDD", _RDD_WRITES),
    ("delta.tables", "DeltaTable", "delete update restoreToTimestamp restoreToVersion"),
    ("delta.tables", "DeltaMergeBuilder", "execute"),
)
_LIBRARIES = frozenset(("emberline", "pyspark", "py4j", "delta", "threading", "concurrent"))


def _users_line() -> str | None:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else None


class _Noted(threading.local):
    """The call sites that this thread could not take back, by their keys."""

    def __init__(self) -> None:
        self.left_behind: dict[str, str] = {}


_noted = _Noted()


def _note(key: str, method: str) -> tuple[Any, str] | None:
    """Returns the context and the call site that it was given, if it was given one."""
    # Py4J's errors are let out: it makes one of whatever a signal handler raises during a call.
    with suppress(AttributeError, KeyError, TypeError):
        context = sys.modules["pyspark"].SparkContext._active_spark_context
        line = _users_line()
        # A call site that is already set is the user's own, or that of an enclosing action.
        if line and context.getLocalProperty(key) in (None, _noted.left_behind.pop(key, None)):
            site = f"{method} at {line}"
            context.setLocalProperty(key, site)
            return context, site
    return None


def _noting_its_line(action: Callable[..., Any], key: str) -> Callable[..., Any]:
    @functools.wraps(action)
    def noted(*args: Any, **kwargs: Any) -> Any:
        note = _note(key, action.__name__)
        if note is None:
            return action(*args, **kwargs)
        context, site = note
        try:
            result = action(*args, **kwargs)
        except Exception:
            with suppress(Exception):
                context.setLocalProperty(key, None)
            raise
        except BaseException:
            # The program is leaving an action that still runs. A call now would wait for its end.
            _noted.left_behind[key] = site
            raise
        with suppress(AttributeError, TypeError):
            context.setLocalProperty(key, None)
        return result

    return noted


def install() -> None:
    for module, name, methods in _ACTIONS:
        with suppress(Exception):
            # Delta is left alone unless the program has imported it.
            is_pyspark = module.startswith("pyspark")
            owner = getattr(
                importlib.import_module(module) if is_pyspark else sys.modules[module], name
            )
            key = _STREAM_SITE if name == "DataStreamWriter" else _CALL_SITE
            for method in methods.split():
                if inspect.isfunction(vars(owner).get(method)):
                    setattr(owner, method, _noting_its_line(vars(owner)[method], key))
