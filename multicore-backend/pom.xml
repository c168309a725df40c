<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.accrun</groupId>
    <artifactId>accrun-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrun-multicore-backend</artifactId>
  <description>The CPU's cores as a device.</description>

  <dependencies>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED --add-exports java.base/jdk.internal.module=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
