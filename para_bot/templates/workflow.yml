name: Translate

on:
  push:
    branches: [main, master, "para/**"] # the source branch, and reviewers' commits
  issue_comment: # zizmor: ignore[dangerous-triggers] nothing from a comment or a pull request is run
    types: [created]
  pull_request_review_comment:
    types: [created]
  schedule:
    - cron: "17 3 * * 1" # a weekly resync, which tries pending units again
  workflow_dispatch:
    inputs:
      languages:
        description: Only these languages, such as "fr, de"
      paths:
        description: Only these pages or folders

permissions: {}

jobs:
  translate:
    name: Translate
    # Of comments, only a /retranslate on a pull request starts a job.
    if: >-
      !github.event.comment || (
        contains(github.event.comment.body, '/retranslate') && github.event.comment.user.type != 'Bot' &&
        (github.event.issue.pull_request || github.event.pull_request.head.repo.full_name == github.repository)
      )
    runs-on: self-hosted # a runner that reaches your Ollama
    # On the job, so that a skipped comment cannot displace a waiting run.
    concurrency:
      group: para-bot
    permissions:
      contents: write # the para/<lang> branches
      pull-requests: write # pull requests, reviews and replies
      statuses: write # the verdict
    steps:
      # Point this at your fork or copy of Para bot, pinned to a commit. No checkout is needed.
      - uses: para-bot/para-bot@v1 # zizmor: ignore[unpinned-uses]
        with:
          languages: ${{ inputs.languages }}
          paths: ${{ inputs.paths }}
