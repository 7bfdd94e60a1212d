version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, nolintlint, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close]
    depguard:
      rules: # scenarios -> attackers -> nodes -> channels, agents -> traces -> engine
        engine:
          files: ["**/engine/**", "!$test"]
          deny: [{pkg: fogwar/traces}, {pkg: fogwar/agents}, {pkg: fogwar/channels}, {pkg: fogwar/nodes}, {pkg: fogwar/attackers}, {pkg: fogwar/scenarios}]
        traces:
          files: ["**/traces/**", "!$test"]
          deny: [{pkg: fogwar/agents}, {pkg: fogwar/channels}, {pkg: fogwar/nodes}, {pkg: fogwar/attackers}, {pkg: fogwar/scenarios}]
        agents:
          files: ["**/agents/**", "!$test"]
          deny: [{pkg: fogwar/channels}, {pkg: fogwar/nodes}, {pkg: fogwar/attackers}, {pkg: fogwar/scenarios}]
        channels:
          files: ["**/channels/**", "!$test"]
          deny: [{pkg: fogwar/agents}, {pkg: fogwar/nodes}, {pkg: fogwar/attackers}, {pkg: fogwar/scenarios}]
        nodes:
          files: ["**/nodes/**", "!$test"]
          deny: [{pkg: fogwar/attackers}, {pkg: fogwar/scenarios}]
        attackers:
          files: ["**/attackers/**", "!$test"]
          deny: [{pkg: fogwar/scenarios}]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
