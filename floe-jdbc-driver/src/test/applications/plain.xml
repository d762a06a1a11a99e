<?xml version="1.0" encoding="UTF-8"?>
<!-- An application whose only dependency is the driver. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>plain</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>io.floe</groupId>
      <artifactId>floe-jdbc-driver</artifactId>
      <version>${floe.version}</version>
    </dependency>
  </dependencies>
</project>
