# Fuzzes a compiler each night on four machines, and merges what they find.
# Copy it to .github/workflows/, set BITTRUE_DEB as for check.yml, and put your
# command in COMPILER. It reads MLIR on standard input and writes MLIR.
name: bittrue fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  COMPILER: ./compile.sh
  PROGRAMS: 20000
  DEB: ${{ vars.BITTRUE_DEB }}

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - name: Install bittrue
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl
          curl -fsSL -o /tmp/bittrue.deb "${DEB:?set the repository variable BITTRUE_DEB}"
          apt-get install -y --no-install-recommends /tmp/bittrue.deb

      - uses: actions/checkout@v4

      # A shard with findings has done its work. The merge gives the verdict.
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          bittrue fuzz --compiler "$COMPILER" --engines interp --programs "$PROGRAMS" \
            --seed "$GITHUB_RUN_NUMBER" --shard "$SHARD/$SHARDS" --out "shards/$SHARD" || test $? = 1

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  merge:
    needs: shard
    # Also if a shard failed: the report then names it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 15
    steps:
      - name: Install bittrue
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl
          curl -fsSL -o /tmp/bittrue.deb "${DEB:?set the repository variable BITTRUE_DEB}"
          apt-get install -y --no-install-recommends /tmp/bittrue.deb

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true

      - name: Merge
        run: bittrue merge shards/* --out campaign --format github

      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: reproducers
          path: campaign/reproducers
          overwrite: true
