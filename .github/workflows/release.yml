# Attaches the archives to the release of a tag, and publishes the editor's page with GitHub Pages.
# This workflow passes actionlint, but it has never been run, and no archive for macOS has ever been built.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    # A program needs a glibc at least as new as the one that it was built with.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release linux windows
      - run: scripts/test-windows dist/*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist/

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: scripts/release macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.tar.gz

  attach:
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}

  publish-editor:
    needs: linux-and-windows
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: linux-and-windows
      - run: mkdir site && cp boxhop-editor.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
