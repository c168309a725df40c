<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.accrun</groupId>
    <artifactId>accrun-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>accrun-tools</artifactId>

  <description>The tools that show why a program is slow or wrong.</description>

  <dependencies>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
