"""Writes once, and then ends as its argument says. PythonEndingsIT runs it without spark-submit."""

import importlib
import os
import signal
import sys
from contextlib import suppress

from pyspark.sql import SparkSession

ending = sys.argv[1]
if ending not in ("unimported", "raise"):
    importlib.import_module("emberline")
spark = SparkSession.builder.getOrCreate()
spark.range(1).selectExpr("string(id)").write.text("first")

if ending == "handled":
    with suppress(Exception):
        spark.range(1).selectExpr("string(raise_error('handled'))").write.text("failed")
    with suppress(SystemExit):
        sys.exit(5)
    spark.stop()
elif ending == "raise":
    importlib.import_module("emberline")
    raise LookupError("no orders today")
elif ending == "exit":
    spark.stop()
    sys.exit(3)
elif ending == "sigterm":
    os.kill(os.getpid(), signal.SIGTERM)
elif ending == "alarm":
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(124))
    signal.alarm(2)
    pause = "java_method('java.lang.Thread', 'sleep', 60000L)"
    spark.range(1).selectExpr(pause).write.text("never")
