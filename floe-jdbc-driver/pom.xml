<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.floe</groupId>
    <artifactId>floe-jdbc</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>floe-jdbc-driver</artifactId>
  <description>The JDBC driver and its all-in-one jar.</description>

  <dependencies>
    <dependency>
      <groupId>io.floe</groupId>
      <artifactId>floe-calcite-adapters</artifactId>
    </dependency>
    <dependency>
      <groupId>io.floe</groupId>
      <artifactId>floe-sandbox</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
