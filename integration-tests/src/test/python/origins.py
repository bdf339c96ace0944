"""Actions whose lines OriginIT expects. Each ends in a comment that names what it writes."""

import emberline  # noqa: F401
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
numbers = spark.range(10)
numbers.write.parquet("plain")  # plain
spark.sql("CREATE TABLE empty (id LONG) USING parquet")  # empty

spark.sparkContext.setJobDescription("Copy the numbers")
numbers.write.saveAsTable("described")  # described
spark.sparkContext.setJobDescription(None)

try:
    numbers.selectExpr("raise_error('no') IS NULL AS broken").write.json("failed")  # failed
except Exception:
    assert spark.sparkContext.getLocalProperty("callSite.short") is None

stream = spark.readStream.schema("id LONG").parquet("plain").writeStream.trigger(availableNow=True)
stream.start("streamed", checkpointLocation="checkpoint").awaitTermination()  # streamed

# The module's own calls now fail, and the write must still happen.
spark.sparkContext.getLocalProperty = None
numbers.write.csv("unnoted")
spark.stop()
