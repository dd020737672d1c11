// Package audit reads what a release ships besides its Python API, and says what
// is new in it: files that run by themselves, calls that reach outside the
// program, the plugin, dependencies and build steps. It only states facts.
// Package rules decides how much each matters, and words it.
//
// Nearly everything is judged against the old release, since Docker's SDK has
// always started processes and that is no news. Given
//
//	old  def build(): subprocess.run(["docker", "build"])
//	new  def build(): subprocess.run(["docker", "build"])
//	     urllib.request.urlopen(URL)
//
// the result has one [rules.Call], of urlopen, at a new site that runs on import.
//
// The caller has already read and scanned the changed files. An unchanged file
// is read only when a changed one makes it matter.
package audit

import (
	"crypto/sha256"
	"slices"
	"strings"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// ChangedFile is a file that was added, removed, or differs in content or mode.
type ChangedFile struct {
	wheel.Pair
	// OldScan and NewScan come from callscan.Scan, for each side that is a .py file.
	OldScan, NewScan callscan.Facts
	// NewSHA256 is the hash of the new side's content.
	NewSHA256 rules.Digest
}

// Compare says what is new in what a release ships. oldRelease is nil for an
// added package, and all its files are then changed. It fails only when a file
// cannot be read.
func Compare(oldRelease, newRelease *wheel.Release, changed []ChangedFile) (rules.Contents, error) {
	a := newAuditor(oldRelease, newRelease, changed)
	a.found.IsLibrary = a.isLibrary()
	a.findAmbiguities()
	a.verifyRecord()
	a.findRunnableFiles()
	a.findEntryPoints()
	a.findTopLevelNames()
	a.findEncodings()
	if !a.found.IsLibrary {
		a.findCalls()
		a.comparePlugins()
	}
	a.compareDependencies()
	a.compareBuilds()
	return a.found, a.err
}

// auditor is the state of one Compare.
type auditor struct {
	old, new  *wheel.Release
	changed   []ChangedFile
	unchanged []wheel.Pair
	// digests and builds keep what is needed more than once.
	digests map[*wheel.File]rules.Digest
	builds  map[*wheel.Release]*buildSettings

	found rules.Contents
	// err is the first failure to read a file. Until Compare returns it, such a file reads as empty.
	err error
}

func newAuditor(oldRelease, newRelease *wheel.Release, changed []ChangedFile) *auditor {
	a := &auditor{
		old: oldRelease, new: newRelease, changed: slices.Clone(changed),
		digests: make(map[*wheel.File]rules.Digest, len(changed)),
		builds:  map[*wheel.Release]*buildSettings{},
		found:   rules.Contents{HasOldRelease: oldRelease != nil},
	}
	slices.SortFunc(a.changed, func(x, y ChangedFile) int { return strings.Compare(x.Path(), y.Path()) })
	for _, file := range changed {
		if file.New != nil {
			a.digests[file.New] = file.NewSHA256
		}
	}
	a.unchanged = slices.DeleteFunc(wheel.Pairs(oldRelease, newRelease), func(pair wheel.Pair) bool {
		_, isChanged := a.digests[pair.New]
		return isChanged || pair.New == nil
	})
	return a
}

// packageName is the package's canonical name.
func (a *auditor) packageName() string { return pypi.CanonPackageName(a.new.Metadata.Name) }

// read returns a file's content, which is empty if there is no such file.
func (a *auditor) read(file *wheel.File) []byte { return a.keepError(file.Read(nil)) }

// readSmall reads a file of settings.
func (a *auditor) readSmall(file *wheel.File) []byte { return a.keepError(file.ReadSmall()) }

func (a *auditor) keepError(content []byte, err error) []byte {
	if a.err == nil {
		a.err = err
	}
	return content
}

// digest returns the SHA-256 of a file of the new release.
func (a *auditor) digest(file *wheel.File) rules.Digest {
	digest, known := a.digests[file]
	if !known {
		digest = sha256.Sum256(a.read(file))
		a.digests[file] = digest
	}
	return digest
}

// scan examines a Python file that the caller may have had no reason to read.
func (a *auditor) scan(file *wheel.File) callscan.Facts {
	if file == nil {
		return callscan.Facts{}
	}
	source := a.read(file)
	// The comparison of the APIs reports a file that does not parse.
	module, _ := syntax.Parse(file.Path, source)
	return callscan.Scan(source, module)
}
