name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Tests
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Install micromamba, which scripts/tool needs
        uses: mamba-org/setup-micromamba@f457c30a868e4760d3a6fcea5f25dc655b8edf39 # v3
        with:
          init-shell: none
      - name: Run every check
        run: .ci/run

  image:
    name: Image
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Build the image
        run: docker build --tag para-bot .
      - name: Plan a translation with it
        run: |
          mkdir "$RUNNER_TEMP/site" && cp README.md "$RUNNER_TEMP/site" && cd "$RUNNER_TEMP/site"
          echo '{languages: [fr], files: [{source: README.md, target: "README.{lang}.md"}]}' > .para.yml
          docker run --rm --user "$(id -u)" --volume "$PWD:/docs" para-bot plan
