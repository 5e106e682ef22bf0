# Generate with `go generate ./graph`.
schema:
  - graph/schema/*.graphqls
exec:
  filename: graph/generated/generated.go
  package: generated
  worker_limit: 1
model:
  filename: graph/model/models_gen.go
  package: model
resolver:
  layout: follow-schema
  dir: graph
  package: graph
  filename_template: "{name}.resolvers.go"
  omit_template_comment: true

skip_mod_tidy: true
skip_validation: true
omit_complexity: true
omit_getters: true
omit_root_models: true
omit_gqlgen_version_in_file_notice: true
# Updates tell an omitted field from a null one.
nullable_input_omittable: true

directives:
  cost: { skip_runtime: true }

autobind:
  - github.com/tandian/tandian/graph/model

models:
  ID: { model: github.com/99designs/gqlgen/graphql.ID }
  Int: { model: github.com/tandian/tandian/graph/model.Int }
  Time: { model: github.com/tandian/tandian/graph/model.Time }
  Date: { model: github.com/tandian/tandian/graph/model.Date }
  UserError: { model: github.com/tandian/tandian/internal/platform/fault.Refusal }
  UserErrorCode: { model: github.com/tandian/tandian/internal/platform/fault.Reason }
  Image: { model: github.com/tandian/tandian/internal/media.Image }
  Location: { model: github.com/tandian/tandian/internal/geo.Location }
  Datum: { model: github.com/tandian/tandian/internal/geo.Datum }
  BlogOrder: { model: github.com/tandian/tandian/internal/blog.Order }
  SeckillInput: { model: github.com/tandian/tandian/internal/voucher.NewSale }
  DailyVisitors: { model: github.com/tandian/tandian/internal/visit.Day }
  DailySales: { model: github.com/tandian/tandian/internal/order.DailySales }
  SiteRole: { model: github.com/tandian/tandian/internal/account.Role }
  ShopChange: { model: github.com/tandian/tandian/internal/shop.Difference }
  OpeningSpan: { model: github.com/tandian/tandian/internal/hours.Span }
  ShopFacets: { model: github.com/tandian/tandian/internal/search.Facets }
  Facet: { model: github.com/tandian/tandian/internal/search.Facet }
  TypeFacet: { model: github.com/tandian/tandian/internal/search.TypeFacet }
  LedgerKind: { model: github.com/tandian/tandian/internal/order.Kind }
  MapTiles: { model: github.com/tandian/tandian/internal/launch.Tiles }
  SamplePerson: { model: github.com/tandian/tandian/internal/launch.Person }
  LaunchStep: { model: github.com/tandian/tandian/internal/launch.Step }
  FeedEventKind: { model: github.com/tandian/tandian/internal/feed.Kind }

  # A row's number is encrypted on its way out.
  ShopType:
    model: github.com/tandian/tandian/ent.ShopType
    fields: { id: { resolver: true } }
  User: { fields: { id: { resolver: true }, suspendedUntil: { resolver: true }, phone: { resolver: true } } }
  ShopRequest: { fields: { id: { resolver: true } } }
  ShopReply:
    model: github.com/tandian/tandian/ent.ShopReply
    fields: { id: { resolver: true } }
  Report: { fields: { id: { resolver: true } } }
  AdminAct: { fields: { subjectId: { resolver: true } } }
  Shop: { fields: { id: { resolver: true }, location: { fieldName: LocationIn } } }
  ShopCluster: { fields: { location: { fieldName: LocationIn } } }
  Site: { fields: { center: { resolver: true } } }
  Blog: { fields: { id: { resolver: true } } }
  Comment: { fields: { id: { resolver: true } } }
  Notification: { fields: { id: { resolver: true } } }
  Voucher: { fields: { id: { resolver: true }, limitPerUser: { fieldName: MostPerUser } } }
  # The other three are columns that not every viewer may see.
  Order:
    fields:
      id: { resolver: true }
      redeemCode: { resolver: true }
      paymentReference: { resolver: true }
      steps: { resolver: true }
