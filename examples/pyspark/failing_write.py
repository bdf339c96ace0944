"""A write that fails on a bad row. Its run ends in FAIL with the error, and claims no rows.

Usage: failing_write.py FOLDER
"""

import sys

from pyspark.sql import SparkSession


def main(folder: str) -> None:
    spark = (
        SparkSession.builder.appName("readings")
        .config("spark.sql.ansi.enabled", "true")
        .getOrCreate()
    )
    spark.range(1000).selectExpr("IF(id = 900, 'n/a', STRING(id)) AS celsius").write.mode(
        "overwrite"
    ).json(f"{folder}/raw_readings")

    raw = spark.read.json(f"{folder}/raw_readings")
    raw.selectExpr("INT(celsius) AS celsius").write.mode("overwrite").parquet(f"{folder}/readings")


if __name__ == "__main__":
    main(sys.argv[1])
