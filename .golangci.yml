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
    # Imports run one way: app, api, graph, features, shared packages, ent.
    depguard:
      rules:
        api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - &app { pkg: github.com/tandian/tandian/internal/app, desc: imports run one way }
            - &store { pkg: github.com/tandian/tandian/internal/store, desc: only features query SQL }
        graph:
          files: ["**/graph/**"]
          deny:
            - *app
            - *store
            - &api { pkg: github.com/tandian/tandian/internal/api, desc: imports run one way }
            - { pkg: github.com/tandian/tandian/internal/kv, desc: only features use Redis }
            - { pkg: github.com/redis/go-redis, desc: only features use Redis }
            - { pkg: database/sql, desc: only features query SQL }
        features:
          files: ["**/internal/{account,blog,feed,follow,importer,like,media,shop,visit,voucher}/**", "!$test"]
          deny:
            - *app
            - *api
            - &graph { pkg: github.com/tandian/tandian/graph, desc: imports run one way }
            - &gqlgen { pkg: github.com/99designs/gqlgen, desc: GraphQL stays in api and graph }
        shared:
          files:
            - "**/internal/{actor,audit,batch,cache,fault,idempotency,ident,input,job,kv,live,outbox,page,ratelimit,site,store}/**"
            - "!$test"
          deny:
            - *app
            - *api
            - *graph
            - *gqlgen
            - { pkg: github.com/tandian/tandian/internal/account, desc: &feature a shared package knows no feature }
            - { pkg: github.com/tandian/tandian/internal/blog, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/feed, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/follow, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/importer, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/like, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/media, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/shop, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/visit, desc: *feature }
            - { pkg: github.com/tandian/tandian/internal/voucher, desc: *feature }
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
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tandian/tandian]
  exclusions:
    generated: strict
    paths: [resolvers\.go$] # gqlgen lays these out
