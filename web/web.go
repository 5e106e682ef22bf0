// Package web holds the built app and console. `npm run build` makes them from the source beside this file.
package web

import "embed"

// Files is the folder dist.
//
//go:embed dist
var Files embed.FS
