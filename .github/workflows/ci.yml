name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian has Chromium as a plain package, which the tests of the report need.
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install the JDK and Maven
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends \
            bzip2 ca-certificates git maven openjdk-17-jdk-headless procps
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: /root/.m2/repository
          key: maven-${{ hashFiles('**/pom.xml') }}
          restore-keys: maven-
      - run: .ci/run
