name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: The tag is the version, and the changelog describes it
        run: |
          test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
          grep -qxF "## ${GITHUB_REF_NAME#v}" CHANGELOG.md
      - run: deno task check:agents
      - run: .ci/run
      - run: deno task stage
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/jsr

  binary:
    needs: check
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, file: caveman-linux-x64 }
          - { runner: ubuntu-24.04-arm, file: caveman-linux-arm64 }
          - { runner: macos-15-intel, file: caveman-macos-x64 }
          - { runner: macos-15, file: caveman-macos-arm64 }
          - { runner: windows-2025, file: caveman-windows-x64.exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v5
        with:
          name: package
          path: dist/jsr
      - run: deno run -A scripts/compile.ts dist/jsr --output "dist/${{ matrix.file }}"
      - run: bash scripts/smoke.sh "dist/${{ matrix.file }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: dist/${{ matrix.file }}

  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write # JSR takes GitHub's word for who is publishing.
    steps:
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v5
        with:
          name: package
          path: ${{ runner.temp }}/jsr
      - uses: actions/download-artifact@v5
        with:
          pattern: caveman-*
          merge-multiple: true
          path: dist
      - name: Write the checksums and the notes
        run: |
          (cd dist && sha256sum caveman-* > SHA256SUMS)
          cp LICENSE "$RUNNER_TEMP/jsr/NOTICES.txt" dist
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == heading; next } on' \
            CHANGELOG.md > "$RUNNER_TEMP/notes.md"
      - run: deno publish
        working-directory: ${{ runner.temp }}/jsr
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file "$RUNNER_TEMP/notes.md" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
