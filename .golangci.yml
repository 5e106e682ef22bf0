version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - usetesting
  settings:
    staticcheck:
      # The defaults, less five checks that would analyse the code of every dependency.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -SA4017, -SA4018, -SA4023, -SA5012, -S1011]
    # Imports run one way: app, api, graph, features, platform, ent. The rules go by
    # folder, so a new folder under internal/ counts as a feature without being named.
    depguard:
      rules:
        api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - &app { pkg: github.com/tandian/tandian/internal/app, desc: imports run one way }
            - &store { pkg: github.com/tandian/tandian/internal/platform/store, desc: only features query SQL }
        graph:
          files: ["**/graph/**", "!$test"]
          deny:
            - *app
            - *store
            - &api { pkg: github.com/tandian/tandian/internal/api, desc: imports run one way }
            - { pkg: github.com/tandian/tandian/internal/platform/cache, desc: only features use caches }
            - { pkg: github.com/tandian/tandian/internal/platform/kv, desc: only features use Redis }
            - { pkg: github.com/redis/go-redis, desc: only features use Redis }
            - { pkg: database/sql, desc: only features query SQL }
        features:
          files: ["**/internal/**", "!**/internal/{app,api,demo,system,testkit,tools}/**", "!$test"]
          deny:
            - *app
            - *api
            - { pkg: github.com/tandian/tandian/graph, desc: imports run one way }
            - { pkg: github.com/99designs/gqlgen, desc: GraphQL stays in api and graph }
        platform:
          files: ["**/internal/platform/**", "!$test"]
          list-mode: lax
          allow: [github.com/tandian/tandian/internal/platform]
          deny:
            - { pkg: github.com/tandian/tandian/internal, desc: the platform knows no feature }
        mysql:
          files: ["$all", "!**/internal/importer/mysqldump/**"]
          deny:
            - { pkg: vitess.io, desc: the server must not link a MySQL parser }
  exclusions:
    # Strict, since gqlgen's notice in the resolver files would hide them too.
    generated: strict
    paths: [node_modules]
    rules:
      # Only what was read, and never written, is closed this way.
      - { linters: [errcheck], source: "^\\s*defer \\S+\\.Close\\(\\)$" }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
  exclusions:
    generated: strict
    paths: [resolvers\.go$] # gqlgen lays these out
