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
    # A newer run replaces a waiting one of its group, so only runs that do the same work share one.
    concurrency:
      group: >-
        para-bot-${{ github.event_name == 'workflow_dispatch' && github.run_id
        || github.event_name == 'schedule' && 'resync' || 'changes' }}
    permissions:
      contents: write # the para/<lang> branches
      pull-requests: write # pull requests, reviews and replies
      statuses: write # the verdict
      # checks: read # for auto_merge
      # actions: read # for auto_merge
    steps:
      - name: Say that Para bot is not set
        run: |
          echo "::error::This workflow does not say where Para bot is. Set the next step's uses to your copy of Para bot, as <owner>/<repository>@<commit>, and delete this step."
          exit 1
      - uses: ./para-bot-is-not-set # zizmor: ignore[self-repository]
        with:
          languages: ${{ inputs.languages }}
          paths: ${{ inputs.paths }}
          source-token: ${{ secrets.PARA_SOURCE_TOKEN }} # optional: reads a private source repository
