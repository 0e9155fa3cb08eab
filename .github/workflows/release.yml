# Builds and tests every package of a release, and keeps them as the run's artifact. It publishes nothing.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: packaging/release
      - name: Build the test suites
        run: |
          packaging/setup --test-tools
          sudo apt-get install -y --no-install-recommends qemu-user wine wine64
          cmake -B build && cmake --build build --parallel "$(nproc)"
      - run: tests/platforms/run.sh
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build-release/dist
