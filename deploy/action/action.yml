name: wheelwatch
description: Names the lines that an upgrade of a Pulumi provider breaks, without running anything.

inputs:
  fail-on:
    description: The verdicts that fail the job, with commas between them, or "none". By default, those of .github/wheelwatch.yml.
    default: ""
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "true"
  release-notes:
    description: Whether to show what the release notes say of the resources that the code uses.
    default: "false"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  index-url:
    description: A package index to use in place of the public one.
    default: ""
  private-indexes:
    description: A YAML file that lists private indexes. Keep it out of the checkout, which the pull request controls.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .
  archive:
    description: The address or path of a release archive, to use in place of a build from source.
    default: ""
  archive-sha256:
    description: The SHA-256 that the archive must have.
    default: ""
  check:
    description: With "false", the action only puts wheelwatch on the PATH.
    default: "true"

outputs:
  verdict:
    description: The worst verdict, such as breaks-your-code.
    value: ${{ steps.check.outputs.verdict }}
  impact:
    description: One of breaks, may-affect, untouched and unknown.
    value: ${{ steps.check.outputs.impact }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.check.outputs.json }}
  patch:
    description: The path of a patch with the safe fixes, or nothing if there is none.
    value: ${{ steps.check.outputs.patch }}

runs:
  using: composite
  steps:
    - name: Name the binary
      id: binary
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        ARCHIVE_SHA256: ${{ inputs.archive-sha256 }}
      run: '"$GITHUB_ACTION_PATH/steps" name-binary'

    - name: Restore the binary
      id: cached-binary
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Set up Go
      if: steps.cached-binary.outputs.cache-hit != 'true' && inputs.archive == ''
      uses: actions/setup-go@44694675825211faa026b3c33043df3e48a5fa00 # v6.0.0
      with:
        go-version: ${{ steps.binary.outputs.go-version }}
        cache: false

    - name: Build or unpack the binary
      if: steps.cached-binary.outputs.cache-hit != 'true'
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        ARCHIVE_SHA256: ${{ inputs.archive-sha256 }}
      run: '"$GITHUB_ACTION_PATH/steps" install'

    # Saved here, since a cache that is saved when the job ends is lost if the check fails.
    - name: Save the binary
      if: steps.cached-binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Restore the releases
      id: cached-releases
      if: inputs.check != 'false'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.data }}
        key: wheelwatch-releases-
        restore-keys: wheelwatch-releases-

    - name: Check the upgrades
      id: check
      if: inputs.check != 'false'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        COMMENT: ${{ inputs.comment }}
        RELEASE_NOTES: ${{ inputs.release-notes }}
        GITHUB_TOKEN: ${{ inputs.token }}
        WHEELWATCH_INDEX_URL: ${{ inputs.index-url || env.WHEELWATCH_INDEX_URL }}
        WHEELWATCH_PRIVATE_INDEXES: ${{ inputs.private-indexes || env.WHEELWATCH_PRIVATE_INDEXES }}
      run: '"$GITHUB_ACTION_PATH/steps" check'

    - name: Name the releases
      id: releases
      if: ${{ !cancelled() && steps.check.outputs.verdict != '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/steps" name-releases'

    - name: Save the releases
      if: ${{ !cancelled() && steps.releases.outputs.key != '' && steps.releases.outputs.key != steps.cached-releases.outputs.cache-matched-key }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.data }}
        key: ${{ steps.releases.outputs.key }}
