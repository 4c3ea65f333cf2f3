name: cuda-index-lint
description: Finds index and launch bugs in CUDA code.
branding:
  icon: grid
  color: green

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  format:
    description: The report's format, as for --format.
    default: github
  output:
    description: A file to write the report to.
  changed-since:
    description: Report only what changed since this revision, which the checkout must hold.
  baseline:
    description: A file of accepted findings.
  shard:
    description: The part of the files to check, as I/N.
  fail-on:
    description: The lowest severity that fails the step, or never.
  args:
    description: More arguments, one a line. No shell reads them.
  working-directory:
    description: The folder to run in.
    default: .
  package:
    description: >-
      The path or https URL of a tarball or wheel to use. Without it, the action uses the
      cuda-index-lint on PATH, or else builds its own source and caches the result.
  package-sha256:
    description: The checksum that the package must have.

outputs:
  exit-code:
    description: 0 when clean, 1 with findings, 2 for wrong usage or a file that was not analysed.
    value: ${{ steps.lint.outputs.exit-code }}

# Inputs reach the scripts only through the environment, never as a part of their text.
runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/install" plan'

    - if: steps.plan.outputs.cache-key != ''
      uses: actions/cache@v4
      with:
        key: ${{ steps.plan.outputs.cache-key }}
        path: ${{ runner.temp }}/cuda-index-lint-built

    - id: install
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_PACKAGE_SHA256: ${{ inputs.package-sha256 }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/install" run'

    - id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/lint"'
