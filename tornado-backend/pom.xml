<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.accrun</groupId>
    <artifactId>accrun-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrun-tornado-backend</artifactId>
  <description>Devices through TornadoVM.</description>

  <dependencies>
    <dependency>
      <groupId>org.accrun</groupId>
      <artifactId>accrun-native-backend</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <!-- Every device passes the same conformance checks. -->
            <configuration>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/../native-backend/src/test/java/org/accrun/backend/conformance</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- TornadoVM's compiler builds on Graal, which the tests' JVM then needs, as the launcher's always has. -->
    <profile>
      <id>tornadovm</id>
      <activation>
        <property>
          <name>env.TORNADOVM_HOME</name>
        </property>
      </activation>
      <properties>
        <graal>${settings.localRepository}/org/graalvm</graal>
        <graal.jar>${graalvm.version}.jar</graal.jar>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.graalvm.compiler</groupId>
          <artifactId>compiler</artifactId>
          <version>${graalvm.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <argLine>
                --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
                --add-exports java.base/jdk.internal.module=ALL-UNNAMED
                -XX:+UnlockExperimentalVMOptions -XX:+EnableJVMCI
                --upgrade-module-path "${graal}/compiler/compiler/${graalvm.version}/compiler-${graal.jar}"
                --module-path "${graal}/sdk/word/${graalvm.version}/word-${graal.jar}:${graal}/sdk/collections/${graalvm.version}/collections-${graal.jar}:${graal}/truffle/truffle-compiler/${graalvm.version}/truffle-compiler-${graal.jar}"
              </argLine>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
