package impact_test

import _ "embed"

//go:embed testdata/sdk.txt
var sampleSchema string
