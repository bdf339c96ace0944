"""A small pipeline over files: two sources, a filter, and a join with an aggregate.

Usage: files.py FOLDER [ORDERS]
"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def make_sources(spark: SparkSession, folder: str, orders: int) -> None:
    spark.range(orders).selectExpr(
        "id AS order_id",
        "id % 1000 AS customer_id",
        "CAST(id % 9973 / 100 AS DECIMAL(8, 2)) AS amount",
        "IF(id % 8 = 0, 'cancelled', 'paid') AS status",
    ).write.mode("overwrite").parquet(f"{folder}/orders")
    spark.range(1000).selectExpr(
        "id AS customer_id", "ARRAY('north', 'east', 'south', 'west')[id % 4] AS region"
    ).write.mode("overwrite").json(f"{folder}/customers")


def main(folder: str, orders: int) -> None:
    spark = SparkSession.builder.appName("sales").getOrCreate()
    make_sources(spark, folder, orders)

    # Each write is one run, with the rows, bytes and files of its inputs and its output.
    paid = spark.read.parquet(f"{folder}/orders").where("status = 'paid'").drop("status")
    paid.write.mode("overwrite").parquet(f"{folder}/paid_orders")

    # The report traces `revenue` back through paid_orders to orders.amount.
    (
        spark.read.parquet(f"{folder}/paid_orders")
        .join(spark.read.json(f"{folder}/customers"), "customer_id")
        .groupBy("region")
        .agg(F.sum("amount").alias("revenue"))
        .write.mode("overwrite")
        .csv(f"{folder}/revenue", header=True)
    )
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200_000)
