version: 2
project_name: precedent

# goreleaser wants its own folder empty when it starts, so the generated files go beside it.
dist: dist/release

before:
  hooks:
    - go run ./ui/cli/manual dist/generated
    # For the libraries' licences, which must go with a binary. Go skips a folder that starts with _.
    - go mod vendor -o dist/generated/_libraries

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/images/*.png
      - docs/images/*.gif
      - { src: dist/generated/completions/*, dst: completions }
      - { src: dist/generated/man/*, dst: man }
      - { src: "dist/generated/_libraries/**/{LICENSE,License,COPYING,NOTICE}*", dst: licenses }

nfpms:
  - formats: [deb, rpm]
    description: Remembers why a team built things as it did
    maintainer: The Precedent authors
    license: MIT
    section: devel
    recommends: [ca-certificates]
    suggests: [git]
    contents:
      - { src: dist/generated/man/*, dst: /usr/share/man/man1/ }
      - { src: dist/generated/completions/precedent.bash, dst: /usr/share/bash-completion/completions/precedent }
      - { src: dist/generated/completions/precedent.fish, dst: /usr/share/fish/vendor_completions.d/precedent.fish }
      - { src: dist/generated/completions/precedent.zsh, dst: /usr/share/zsh/vendor-completions/_precedent, packager: deb }
      - { src: dist/generated/completions/precedent.zsh, dst: /usr/share/zsh/site-functions/_precedent, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/precedent/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/precedent/LICENSE, packager: rpm }
      - { src: "dist/generated/_libraries/**/{LICENSE,License,COPYING,NOTICE}*", dst: /usr/share/doc/precedent/licenses, packager: deb }
      - { src: "dist/generated/_libraries/**/{LICENSE,License,COPYING,NOTICE}*", dst: /usr/share/licenses/precedent, packager: rpm }

checksum:
  name_template: checksums.txt

# The project has no public home, so there is nowhere to publish to.
release:
  disable: true

changelog:
  disable: true
