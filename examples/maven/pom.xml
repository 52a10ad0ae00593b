<?xml version="1.0" encoding="UTF-8"?>
<!-- mvn test -DsituHome=PREFIX, where PREFIX is that of Situ's installation -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>histogram</artifactId>
  <version>1</version>

  <properties>
    <situHome>/usr</situHome>
    <surefire.version>2.22.2</surefire.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository>
      <id>situ</id>
      <url>file://${situHome}/share/maven-repo</url>
      <releases>
        <checksumPolicy>ignore</checksumPolicy>
      </releases>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>situ</groupId>
      <artifactId>situ</artifactId>
      <version>0.1.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.10.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>${surefire.version}</version>
        <configuration>
          <argLine>"-javaagent:${situHome}/lib/situ/situ.jar" -Dsitu.count=4</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
