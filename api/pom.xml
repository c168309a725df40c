<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.accrun</groupId>
    <artifactId>accrun-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrun</artifactId>
  <description>Calls C and C++ with OpenACC directives from Java. The one artifact that an application depends on.</description>

  <!-- All but the polyglot API is for run time only, so that no application comes to rely on accrun's insides. -->
  <dependencies>
    <dependency>
      <groupId>org.graalvm.polyglot</groupId>
      <artifactId>polyglot</artifactId>
      <version>${graalvm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-language</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-multicore-backend</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-native-backend</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-tornado-backend</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests run as an application without special options does: Truffle only interprets. -->
          <argLine>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1 -Dpolyglot.engine.WarnInterpreterOnly=false</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
