<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.emberline</groupId>
    <artifactId>emberline-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>emberline-runs</artifactId>
  <name>Emberline runs</name>
  <description>Runs as read back from OpenLineage events, and their text for a terminal.</description>

  <!-- This module goes into the agent's jar, so it brings no library that the jar lacks. -->
  <dependencies>
    <dependency>
      <groupId>io.emberline</groupId>
      <artifactId>emberline-facets</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.auto.value</groupId>
      <artifactId>auto-value-annotations</artifactId>
    </dependency>
  </dependencies>
</project>
