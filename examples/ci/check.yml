# Checks every kernel under kernels/, and fails on findings that known.json lacks.
# Copy it to .github/workflows/, and set the repository variable BITTRUE_DEB to
# the address of a .deb that `./bt package` made on Debian 12.
name: bittrue

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - name: Install bittrue
        env:
          DEB: ${{ vars.BITTRUE_DEB }}
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl
          curl -fsSL -o /tmp/bittrue.deb "${DEB:?set the repository variable BITTRUE_DEB}"
          apt-get install -y --no-install-recommends /tmp/bittrue.deb

      - uses: actions/checkout@v4

      # Once, and to accept findings: bittrue check kernels --write-baseline known.json
      - name: Check the kernels
        run: bittrue check kernels --baseline known.json --format github
