version: 2
updates:
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
  - package-ecosystem: maven
    directory: /
    schedule:
      interval: monthly
    # The tests name the Sparks and connectors that they cover on purpose.
    ignore:
      - dependency-name: "org.apache.spark:*"
      - dependency-name: "org.apache.iceberg:*"
      - dependency-name: "io.delta:*"
