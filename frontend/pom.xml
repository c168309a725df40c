<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.accrun</groupId>
    <artifactId>accrun-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrun-frontend</artifactId>
  <description>From C, C++ and Fortran sources to program.bc.</description>

  <dependencies>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-compiler</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
