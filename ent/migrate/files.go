package migrate

import "embed"

// Files holds the versioned migrations, in a folder for each database.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
