<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.emberline</groupId>
    <artifactId>emberline-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>emberline-released-api</artifactId>
  <name>Emberline's released API</name>
  <description>
    The public signatures of the last release, against which japicmp checks the agent's jar. They are
    kept as source, so that the check needs neither a repository nor the git history. Change them
    only to add what a release has added.
  </description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.emberline</groupId>
      <artifactId>emberline-spark</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.12</artifactId>
      <version>3.5.10</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.23.1</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${project.build.directory}/${project.build.finalName}.jar</path>
            </file>
          </oldVersion>
          <newVersion>
            <file>
              <path>${project.basedir}/../agent/target/emberline-spark-${project.version}.jar</path>
            </file>
          </newVersion>
          <parameter>
            <accessModifier>protected</accessModifier>
            <includes>
              <include>io.emberline.agent.LineageListener</include>
              <include>io.emberline.agent.spi</include>
            </includes>
            <onlyModified>true</onlyModified>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>cmp</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
