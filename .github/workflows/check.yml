name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    # The manual names Debian 12's servers and ODBC drivers as the tested ones.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.m2/repository
            ~/.cache/floe-jdbc/chdb-*
          key: check-${{ hashFiles('**/pom.xml', 'bin/setup') }}
          restore-keys: check-
      # In a container, Java's idea of the home folder is not $HOME, which the cache goes by.
      - run: MAVEN_OPTS="-Dmaven.repo.local=$HOME/.m2/repository" bin/check
      - uses: actions/upload-artifact@v4
        with:
          name: floe-jdbc
          path: floe-cli/target/floe-jdbc-*.tar.gz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-reports
          path: floe-*/target/*-reports

  mysql-and-wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - run: bin/check-mysql
      - run: bin/check-wine

  containers:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: bin/check-containers
        env:
          FLOE_ACCEPT_LICENCES: "yes"

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: docker build --tag floe-jdbc .
      - run: .github/image-smoke-test floe-jdbc

  clickhouse-images:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        release: ["24.3", "24.8", "25.3", "25.8", "26.3", "26.7"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: bin/check-releases ${{ matrix.release }}

  clickhouse-builds:
    runs-on: ubuntu-24.04
    # Debian 12 has ClickHouse 18.16.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: bin/check-releases

  macos:
    runs-on: macos-14
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: brew install unixodbc sqliteodbc
      - name: Register SQLite's driver
        run: printf '[SQLite3]\nDriver=%s/lib/libsqlite3odbc.dylib\n' "$(brew --prefix sqliteodbc)" | odbcinst -i -d -r
      - run: bin/floe demo

  windows:
    needs: check
    runs-on: windows-2022
    timeout-minutes: 15
    steps:
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v4
        with:
          name: floe-jdbc
      - name: Unpack the archive, and list a source that does not exist
        shell: bash
        run: |
          tar -xzf floe-jdbc-*.tar.gz --strip-components=1
          printf 'version: "0.2"\nconnections:\n  erp: { odbc: { connection_string: "DSN=Größe" } }\n' > floe.yml
          echo 'SELECT * FROM floe.runs;' > runs.sql
          echo 'SELECT * FROM erp.orders;' > erp.sql
      - run: bin\floe.cmd sql -c floe.yml -f runs.sql
        shell: cmd
      - name: Windows' driver manager answers, and the remedy is Windows' own
        run: bin\floe.cmd sql -c floe.yml -f erp.sql 2>&1 | findstr /C:"ODBC Data Sources (64-bit)"
        shell: cmd
