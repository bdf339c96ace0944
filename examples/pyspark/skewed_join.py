"""A join in which one key holds most rows, so one task keeps the whole stage waiting.

Usage: skewed_join.py FOLDER
"""

import sys

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F


def costly_digest(column: Column) -> Column:
    """Stands for real work on each row."""
    return F.sha2(F.repeat(column.cast("string"), 400), 512)


def main(folder: str) -> None:
    spark = (
        SparkSession.builder.appName("clicks")
        # Spark would avoid this skew by itself, since the example's tables are small.
        .config("spark.sql.autoBroadcastJoinThreshold", "-1")
        .config("spark.sql.adaptive.enabled", "false")
        .config("spark.sql.shuffle.partitions", "16")
        .getOrCreate()
    )

    # Four clicks in five come from visitors who are not signed in, and all have user 0.
    spark.range(1_000_000).selectExpr(
        "id AS click_id", "IF(id % 5 = 0, id % 49999, 0) AS user_id"
    ).write.mode("overwrite").parquet(f"{folder}/clicks")
    spark.range(50_000).selectExpr("id AS user_id", "id % 40 AS country").write.mode(
        "overwrite"
    ).parquet(f"{folder}/users")

    (
        spark.read.parquet(f"{folder}/clicks")
        .join(spark.read.parquet(f"{folder}/users"), "user_id")
        .groupBy("country")
        .agg(F.count("*").alias("clicks"), F.max(costly_digest(F.col("click_id"))).alias("digest"))
        .write.mode("overwrite")
        .parquet(f"{folder}/clicks_by_country")
    )
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1])
