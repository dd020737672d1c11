# The GitHub App's manifest. `wheelwatch setup` registers it, and
# `wheelwatch serve` checks the App against it at start.
name: wheelwatch
description: Names the lines of your Pulumi Python code that a provider upgrade breaks.
public: false

default_permissions:
  checks: write # the check run and its annotations
  contents: read # dependency files and Python source
  issues: read # only to receive comments such as /recheck
  merge_queues: read # only to receive merge groups
  metadata: read # whether a commenter has write access
  pull_requests: write # the comment and reactions

# checks: write also brings the check_run and check_suite events of the Re-run
# buttons, and every App receives installation events.
default_events:
  - issue_comment
  - merge_group
  - pull_request
