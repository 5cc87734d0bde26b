name: Turnscope
description: Calls a voice agent, and fails the build if it answers more slowly than a policy allows.
branding:
  icon: phone-call
  color: blue

inputs:
  target:
    description: The agent to call. Leave it out to check runs that were made earlier.
  authorised:
    description: Set it to true to confirm that you may place test calls to this target.
    default: "false"
  measure:
    description: Options for turnscope measure. True runs it with none, and false leaves it out.
    default: --calls 10 --turns 5
  cases:
    description: The same for turnscope cases.
    default: "false"
  barge-in:
    description: The same for turnscope barge-in.
    default: "false"
  runs:
    description: Runs that were made earlier, or folders of them, one a line. They are pooled.
  policy:
    description: The limits, in TOML. Without it, nothing is checked.
  baseline:
    description: The run, bundle or JSON report that [regression] compares with, or none to leave that table out.
  out:
    description: A new folder for the runs, the reports and the JUnit file.
    default: turnscope

outputs:
  verdict:
    description: One of pass, fail and inconclusive. It is empty without a policy.
    value: ${{ steps.turnscope.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Build Turnscope
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -d node_modules || npm ci --ignore-scripts --include=dev; node scripts/build.js
    - name: Call and check
      id: turnscope
      shell: bash
      # Inputs go by the environment, so that no shell ever reads them.
      env:
        INPUTS: ${{ toJSON(inputs) }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.js"
