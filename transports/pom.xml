<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.emberline</groupId>
    <artifactId>emberline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>emberline-transports</artifactId>
  <name>Emberline transports</name>
  <description>Settings, and getting a serialised event to its destination.</description>

  <dependencies>
    <dependency>
      <groupId>io.openlineage</groupId>
      <artifactId>openlineage-java</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.3</version>
    </dependency>
  </dependencies>
</project>
