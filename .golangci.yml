version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Closing what was only read cannot lose anything. Written files are closed and checked.
        - (*os.File).Close
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 35
    depguard:
      rules:
        model-is-the-base:
          files: ["${base-path}/model/**", "!$test"]
          list-mode: lax
          allow: [precedent/model]
          deny:
            - { pkg: precedent/, desc: model imports no other package of the program }
            - { pkg: os, desc: model does no I/O }
        log-rests-on-model:
          files: ["${base-path}/log/*.go", "!$test"]
          deny:
            - { pkg: precedent/graph, desc: imports run one way }
            - { pkg: precedent/remote, desc: imports run one way }
        graph-knows-no-remote:
          files: ["${base-path}/graph/**", "!$test"]
          deny:
            - { pkg: precedent/remote, desc: graph and remote meet only in app }
        remote-knows-no-graph:
          files: ["${base-path}/remote/**", "!$test"]
          deny:
            - { pkg: precedent/graph, desc: graph and remote meet only in app }
        nothing-below-app-imports-it:
          files: ["${base-path}/log/*.go", "${base-path}/graph/**", "${base-path}/remote/**", "!$test"]
          deny:
            - { pkg: precedent/app, desc: imports run one way }
        front-ends-call-app:
          files: ["${base-path}/ui/**", "!$test"]
          deny:
            - { pkg: precedent/graph, desc: front ends go through app }
            - { pkg: precedent/log, desc: front ends go through app }
            - { pkg: precedent/remote, desc: front ends go through app }
        only-ui-presents:
          files: ["${base-path}/model/**", "${base-path}/log/*.go", "${base-path}/graph/**", "${base-path}/remote/**", "${base-path}/app/**", "!$test"]
          deny:
            - { pkg: precedent/ui, desc: imports run one way }
            - { pkg: charm.land, desc: Charm appears only under ui }
            - { pkg: github.com/charmbracelet, desc: Charm appears only under ui }
        internal-serves-every-layer:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [precedent/internal/, precedent/model]
          deny:
            - { pkg: precedent/, desc: internal rests on model alone }
        only-internal-runs-git:
          files: ["${base-path}/model/**", "${base-path}/graph/**", "${base-path}/app/**", "${base-path}/remote/**", "!${base-path}/remote/s3/**", "!${base-path}/remote/remotetest/**", "!$test"]
          deny:
            - { pkg: os/exec, desc: git is run through internal/git }
        front-ends-run-no-git:
          files: ["${base-path}/ui/**", "!$test"]
          deny:
            - { pkg: precedent/internal/git, desc: front ends go through app }
        only-storage-has-pebble:
          files: ["$all", "!${base-path}/graph/storage/**"]
          deny:
            - { pkg: github.com/cockroachdb/pebble, desc: Pebble appears only under graph/storage }
        only-s3-has-aws:
          files: ["$all", "!${base-path}/remote/s3/**"]
          deny:
            - { pkg: github.com/aws, desc: the AWS SDK appears only under remote/s3 }
        fast-json-only-for-bulk:
          files: ["$all", "!${base-path}/model/line.go", "!${base-path}/model/ids.go", "!${base-path}/graph/**", "!${base-path}/ui/export/tables.go"]
          deny:
            - { pkg: github.com/goccy/go-json, desc: "use encoding/json, except in code that runs for every event of a log" }
        strict-json-only-for-input:
          files: ["$all", "!${base-path}/model/input.go", "!${base-path}/internal/files/**", "!${base-path}/app/settings/**"]
          deny:
            - { pkg: github.com/go-json-experiment/json, desc: "use encoding/json, except to read JSON that people write" }
        one-goldmark:
          files: ["$all"]
          list-mode: lax
          allow: [github.com/yuin/goldmark/v2]
          deny:
            - { pkg: github.com/yuin/goldmark, desc: use goldmark/v2 }
        one-text-layout:
          files: ["${base-path}/ui/**"]
          deny:
            - { pkg: text/tabwriter, desc: tables are laid out by ui/draw }
            - { pkg: charm.land/lipgloss/v2/table, desc: tables are laid out by ui/draw }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
