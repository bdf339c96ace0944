name: emberline-example

services:
  spark:
    container_name: spark
    build:
      context: ../..
      dockerfile: examples/docker/Dockerfile
