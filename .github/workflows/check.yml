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
