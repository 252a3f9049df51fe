# The shipped nightly set on GitHub Actions. To use it, copy it to .github/workflows/.
# Start it by hand with a reason to accept a baseline, which the Actions cache then keeps.
name: Nightly regression

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      reason:
        description: Accept this run as the baseline, because

concurrency: nightly

permissions:
  contents: read

jobs:
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: make install
      - uses: actions/cache/restore@v4
        with:
          path: baseline.json
          key: baseline-${{ github.run_id }}
          restore-keys: baseline-
      - name: Compare with the baseline
        env:
          IOSWEEP_WEBHOOK_URL: ${{ secrets.IOSWEEP_WEBHOOK_URL }}
          REASON: ${{ inputs.reason }}
        run: >-
          .venv/bin/iosweep regress --baseline baseline.json --junit regression.xml
          ${REASON:+--accept --reason "$REASON"} >> "$GITHUB_STEP_SUMMARY"
      - if: inputs.reason
        uses: actions/cache/save@v4
        with:
          path: baseline.json
          key: baseline-${{ github.run_id }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: nightly
          path: |
            baseline.json
            regression.xml
