name: CI
on:
  push:
  pull_request:
  workflow_dispatch:
permissions:
  contents: read

jobs:
  archive:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git make curl bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: make -j"$(nproc)" setup archive windows
      - uses: actions/upload-artifact@v4
        with:
          name: archive
          path: |
            build/clbake-*-linux-*.tar.gz
            build/windows/vadd.exe

  target:
    needs: archive
    name: ${{ matrix.target }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined # for the servers' network namespace
    strategy:
      fail-fast: false
      matrix:
        target: [serial, pocl3, pocl7, intel, oclgrind, remote, wine-serial, wine]
    steps:
      - run: apt-get update && apt-get install -y git make curl bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          name: archive
          path: build
      - run: build-tools/setup.sh drivers remote windows
      - run: tests/matrix/from-archive.sh build/clbake-*-linux-*.tar.gz ${{ matrix.target }}

  everything:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined # for namespaces and mounts
    steps:
      - run: apt-get update && apt-get install -y git make curl bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # Opt in by setting the repository variable GPU_RUNNER to true. Pull requests never reach the runner.
  nvidia:
    if: vars.GPU_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux]
    env:
      NEED_GPU: 1
    steps:
      - uses: actions/checkout@v4
      - run: make -j"$(nproc)" setup matrix TARGETS=nvidia
      - run: make -j"$(nproc)" setup conformance DRIVERS=nvidia
