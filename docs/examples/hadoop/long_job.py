"""A Spark job that keeps its executors busy for longer than any conformance case, and uses no CPU."""
import time

from pyspark import SparkContext

SparkContext().parallelize(range(8), 8).foreach(lambda _: time.sleep(600))
