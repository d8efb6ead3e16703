# .github/workflows/frames.yml: holds a pull request's build to its base's, on the same runner.
name: Frames
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { path: new }
      - uses: actions/checkout@v4
        with: { path: old, ref: "${{ github.event.pull_request.base.sha }}" }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: for version in new old; do (cd $version && npm ci && npm run build); done
      # Set the repository variable TEMPO_HARNESS to the git URL or the wheel of the harness.
      - run: pip install "$TEMPO_HARNESS"
        env: { TEMPO_HARNESS: "${{ vars.TEMPO_HARNESS }}" }
      - run: >
          tempo gate --workload new/dist --base-workload old/dist --allow-busy
          --out gate --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: frames, path: gate/report.html }
