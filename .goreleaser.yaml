version: 2
project_name: tfx

builds:
  - main: ./cmd/tfx
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    name_template: "tfx_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: ["*.md", docs]

checksum:
  name_template: checksums.txt

# The archives stay in dist/; nothing is uploaded.
release:
  disable: true
changelog:
  disable: true
