name: Para bot
description: Keep Markdown docs translated through your own Ollama server, one reviewed pull request per language.
branding:
  icon: globe
  color: blue

inputs:
  command:
    description: "`run` updates the pull requests. `plan` lists the checked-out tree's languages that have work."
    default: run
  token:
    description: Pushes the branches and writes the pull requests.
    default: ${{ github.token }}
  app-id:
    description: A GitHub App's id or client id. With `app-key`, Para bot acts as that App, and renews its token.
    default: ""
  app-key:
    description: The App's private key.
    default: ""
  source-token:
    description: Reads a private repository that `files` names as its source.
    default: ""
  languages:
    description: Only these languages, separated by commas or spaces.
    default: ""
  paths:
    description: Only these pages or folders, separated by commas or lines.
    default: ""
  model:
    description: Replaces `model.name` of `.para.yml`.
    default: ""
  model_url:
    description: Replaces `model.url` of `.para.yml`.
    default: ""
  redo:
    description: "`outdated` translates again what another model, style or prompt made. Later runs go on until it is done."
    default: ""
  dry_run:
    description: Print the reviews and publish nothing.
    default: "false"
  report:
    description: Write the side-by-side report, and link reviews to the run's artifacts. A later step must upload it.
    default: "false"

outputs:
  verdict:
    description: "The worst language's standing: `success`, `pending`, `failure` or `error`."
    value: ${{ steps.para.outputs.verdict }}
  pull_requests:
    description: A JSON map from language to its open pull request's `number`, `url`, `score` and `verdict`.
    value: ${{ steps.para.outputs.pull_requests }}
  merged:
    description: A JSON list of the pull requests that `auto_merge` merged in this run, by number.
    value: ${{ steps.para.outputs.merged }}
  unpublished:
    description: The folder that holds finished work, if publishing it failed.
    value: ${{ steps.para.outputs.unpublished }}
  logs:
    description: The folder that holds the logs of failed units, if the run logged any.
    value: ${{ steps.para.outputs.logs }}
  report:
    description: The HTML file of the side-by-side report, if the run wrote one.
    value: ${{ steps.para.outputs.report }}
  matrix:
    description: From `plan`, a job matrix with the key `lang`.
    value: ${{ steps.para.outputs.matrix }}
  any:
    description: From `plan`, `true` if the matrix is not empty.
    value: ${{ steps.para.outputs.any }}

runs:
  using: composite
  steps:
    - id: para
      shell: bash
      env:
        PARA_INPUT_COMMAND: ${{ inputs.command }}
        PARA_INPUT_TOKEN: ${{ inputs.token }}
        PARA_INPUT_APP_ID: ${{ inputs.app-id }}
        PARA_INPUT_APP_KEY: ${{ inputs.app-key }}
        PARA_INPUT_SOURCE_TOKEN: ${{ inputs.source-token }}
        PARA_INPUT_LANGUAGES: ${{ inputs.languages }}
        PARA_INPUT_PATHS: ${{ inputs.paths }}
        PARA_INPUT_MODEL: ${{ inputs.model }}
        PARA_INPUT_MODEL_URL: ${{ inputs.model_url }}
        PARA_INPUT_REDO: ${{ inputs.redo }}
        PARA_INPUT_DRY_RUN: ${{ inputs.dry_run }}
        PARA_INPUT_REPORT: ${{ inputs.report }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action"
