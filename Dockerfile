# The command line with Debian's ODBC drivers. See docs/containers.md.

# The archive is the same for every platform, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM debian:12-slim AS build
# Java's packages link their manual pages into a folder that the slim image lacks.
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends openjdk-17-jdk-headless maven
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/var/cache/maven \
    mvn --batch-mode --no-transfer-progress -Dmaven.repo.local=/var/cache/maven -Dmaven.test.skip --projects '!floe-spark' package
# Without the demo and the sandbox, which install programs.
RUN mkdir /opt/floe \
 && tar -xzf floe-cli/target/floe-jdbc-*.tar.gz -C /opt/floe --strip-components=1 \
 && rm -r /opt/floe/lib/sandbox /opt/floe/bin/setup /opt/floe/bin/floe.cmd

FROM debian:12-slim
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      openjdk-17-jre-headless ca-certificates \
      unixodbc odbc-postgresql odbc-mariadb libsqliteodbc odbc-mdbtools tdsodbc \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 floe \
 && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home --no-log-init --shell /usr/sbin/nologin floe \
 && ln -s /opt/floe/bin/floe /usr/local/bin/floe
COPY --from=build /opt/floe /opt/floe

# The class-data archive, which halves the start. It fits only this JVM and these jars.
RUN gzip -dc /opt/floe/lib/cli/classes.gz >/tmp/classes \
 && java -XX:-UsePerfData -Xshare:dump -XX:SharedClassListFile=/tmp/classes -XX:SharedArchiveFile=/opt/floe/lib/cli/classes.jsa \
      -cp "/opt/floe/floe-jdbc-all.jar$(printf ':%s' /opt/floe/lib/cli/*.jar)" >/dev/null \
 && rm /tmp/classes

# With no cache, JNA unpacks its library into /tmp.
ENV LANG=C.UTF-8 HOME=/tmp XDG_CACHE_HOME=/nonexistent
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /tmp
# The script replaces itself with the JVM, which so gets SIGTERM.
ENTRYPOINT ["floe"]
CMD ["--help"]
