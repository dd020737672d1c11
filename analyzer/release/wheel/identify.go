package wheel

import (
	"path/filepath"
	"strings"
)

// Identify returns the package and the version that a release file is named
// for, without opening it. A name that gives neither stands for both.
func Identify(path string) (name, version string) {
	named := Release{Filename: filepath.Base(path), Format: Sdist}
	if strings.HasSuffix(named.Filename, ".whl") {
		named.Format = Wheel
	}
	if name, version, ok := named.namedInFilename(); ok {
		return name, version
	}
	return named.Filename, named.Filename
}
