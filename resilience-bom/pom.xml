<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ballast</groupId>
    <artifactId>resilience-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>resilience-bom</artifactId>
  <packaging>pom</packaging>
  <name>Ballast BOM</name>
  <description>The versions of Ballast's modules.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.ballast</groupId>
        <artifactId>resilience-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ballast</groupId>
        <artifactId>resilience-autoconfigure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ballast</groupId>
        <artifactId>resilience-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ballast</groupId>
        <artifactId>resilience-starter-cloud</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ballast</groupId>
        <artifactId>resilience-test</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Without its parent, importing this BOM manages Ballast's modules and nothing else. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <flattenMode>bom</flattenMode>
          <updatePomFile>true</updatePomFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
