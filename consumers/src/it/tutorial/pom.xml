<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>@spring-boot.version@</version>
    <relativePath/>
  </parent>

  <!-- Only the test is here. It takes the application, with its pom, from docs/start/tutorial.md. -->
  <groupId>example</groupId>
  <artifactId>tutorial</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${apps}/tutorial</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <tutorial.page>${apps}/../../../docs/start/tutorial.md</tutorial.page>
            <tutorial.ballast>@project.version@</tutorial.ballast>
            <tutorial.boot>@spring-boot.version@</tutorial.boot>
            <tutorial.maven>${maven.home}/bin/mvn</tutorial.maven>
            <tutorial.settings>${session.request.userSettingsFile.path}</tutorial.settings>
            <tutorial.repository>${settings.localRepository}</tutorial.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
