// Package wheelwatch embeds app.yml, which go:embed can reach only from this folder.
package wheelwatch

import _ "embed"

// AppManifest is the GitHub App's manifest, in YAML.
//
//go:embed app.yml
var AppManifest []byte
