<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds nothing. Each profile is a set of unmodified Hadoop jars for install.sh to copy. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>usurp</groupId>
  <artifactId>hadoop-jars</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <profiles>
    <profile>
      <id>hadoop</id>
      <properties>
        <!-- Maven Central has no DistributedShell for 3.4.1. Spark brings its own 3.4.1 client. -->
        <hadoop.version>3.4.2</hadoop.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-common</artifactId>
          <version>${hadoop.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-yarn-client</artifactId>
          <version>${hadoop.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-yarn-applications-distributedshell</artifactId>
          <version>${hadoop.version}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>rm</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-yarn-server-resourcemanager</artifactId>
          <version>3.4.1</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
