name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: release

jobs:
  ci:
    name: Tests and image
    uses: ./.github/workflows/ci.yml # zizmor: ignore[self-repository] actionlint knows only this form
    permissions:
      contents: read

  packages:
    name: Wheel and source archive
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build them, and translate a page with the installed wheel
        run: scripts/check-release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist
          path: dist
          if-no-files-found: error

  publish:
    name: Publish
    needs: [ci, packages]
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # the release and the major tag
      actions: read # the files that were checked
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Make the release
        run: |
          gh run download "$GITHUB_RUN_ID" --name dist --dir dist
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag \
            --notes "See the [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md)."
      - name: Move the major tag
        run: |
          gh auth setup-git
          scripts/move-major-tag "$GITHUB_REF_NAME"
