name: Translate

on:
  push:
    branches: [main, master, "para/**"] # the source branch, and reviewers' commits
  issue_comment: # zizmor: ignore[dangerous-triggers] nothing from a comment or a pull request is run
    types: [created]
  pull_request_review_comment:
    types: [created]
  pull_request_review:
    types: [submitted, dismissed] # an approval counts as a reading
  schedule:
    - cron: "17 3 * * 1" # a weekly resync, which tries pending units again
  workflow_dispatch:
    inputs:
      languages:
        description: Only these languages, such as "fr, de"
      paths:
        description: Only these pages or folders
      redo:
        description: Type "outdated" to redo what another model, style or prompt made
      continues:
        description: Leave empty. A run that is out of time sets it, to start the next.

permissions: {}

jobs:
  translate:
    name: Translate
    # Of comments, only a command starts a job; of reviews, only a verdict on a translation. Nor does an App's own push.
    if: >-
      !github.event.comment && !github.event.review && !(
        startsWith(github.ref, 'refs/heads/para/') && github.event.sender.type == 'Bot' &&
        contains(github.event.head_commit.message, 'Para-Base:')
      ) || (
        contains(github.event.comment.body, '/retranslate') || contains(github.event.comment.body, '/accept') ||
        contains(github.event.comment.body, '/glossary') || github.event.review && github.event.review.state != 'commented'
      ) && github.event.comment.user.type != 'Bot' && (
        github.event.issue.pull_request || startsWith(github.event.issue.body, '<!-- para-bot dashboard') ||
        github.event.pull_request.head.repo.full_name == github.repository &&
        startsWith(github.event.pull_request.head.ref, 'para/')
      )
    runs-on: self-hosted # reaches your Ollama; if the repository is public, require approval for outsiders' workflows
    # On the job, so that a skipped comment cannot displace a waiting run.
    # A newer run replaces a waiting one of its group, so only runs that do the same work share one.
    concurrency:
      group: >-
        para-bot-${{ github.event_name == 'workflow_dispatch'
        && (!inputs.continues || inputs.languages || inputs.paths || inputs.redo) && github.run_id
        || (github.event.issue.state == 'closed' || github.event.pull_request.state == 'closed') && github.run_id
        || github.event_name == 'schedule' && 'resync' || 'changes' }}
    permissions:
      contents: write # the para/<lang> branches
      pull-requests: write # pull requests, reviews and replies
      issues: write # the dashboard
      statuses: write # the verdict
      actions: write # starts the next run when time is up
      # checks: read # for auto_merge
    steps:
      - name: Say that Para bot is not set
        run: |
          echo "::error::This workflow does not say where Para bot is. Set the next step's uses to your copy of Para bot, as <owner>/<repository>@<commit>, and delete this step."
          exit 1
      - uses: ./para-bot-is-not-set # zizmor: ignore[self-repository]
        id: para
        with:
          languages: ${{ inputs.languages }}
          paths: ${{ inputs.paths }}
          redo: ${{ inputs.redo }}
          app-id: ${{ vars.PARA_APP_ID }} # optional: as an App, your checks run on its pull requests
          app-key: ${{ secrets.PARA_APP_KEY }}
          source-token: ${{ secrets.PARA_SOURCE_TOKEN }} # optional: reads a private source repository
          report: true # source and translation side by side, which the next step offers
      - if: ${{ !cancelled() && steps.para.outputs.report }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        continue-on-error: true # the pull requests are published
        with:
          path: ${{ steps.para.outputs.report }}
          archive: false
          overwrite: true
