package wheel

import "strings"

// Ambiguity is something that archive readers or installers disagree about.
type Ambiguity struct {
	// Name is the entry concerned, or empty for the archive as a whole.
	Name string
	Kind AmbiguityKind
	// Detail is the other file, the field or the release, for the kinds that name one.
	Detail string
}

// AmbiguityKind says what is ambiguous. Its value is part of a finding's ID.
type AmbiguityKind string

const (
	escapingName        AmbiguityKind = "escaping-name"
	unportableName      AmbiguityKind = "unportable-name"
	secondName          AmbiguityKind = "second-name"
	repeatedEntry       AmbiguityKind = "repeated-entry"
	collidingName       AmbiguityKind = "colliding-name"
	fileAndFolder       AmbiguityKind = "file-and-folder"
	folderWithContent   AmbiguityKind = "folder-with-content"
	notRegularFile      AmbiguityKind = "not-regular-file"
	severalInfoFolders  AmbiguityKind = "several-info-folders"
	severalTopFolders   AmbiguityKind = "several-top-folders"
	repeatedField       AmbiguityKind = "repeated-field"
	misnamedRelease     AmbiguityKind = "misnamed-release"
	unlistedData        AmbiguityKind = "unlisted-data"
	disagreeingHeader   AmbiguityKind = "disagreeing-header"
	dataAfterDirectory  AmbiguityKind = "data-after-directory"
	dataAfterLastEntry  AmbiguityKind = "data-after-last-entry"
	alsoZip             AmbiguityKind = "also-zip"
	globalHeaderApplies AmbiguityKind = "global-header"
)

var ambiguityReasons = map[AmbiguityKind]string{
	escapingName:        "may be written outside the folder that it is installed in",
	unportableName:      "has a name that systems read differently",
	secondName:          "has a second name, which only some installers use",
	repeatedEntry:       "is in the archive more than once",
	collidingName:       "is the same file as DETAIL on macOS or Windows",
	fileAndFolder:       "is both a file and a folder",
	folderWithContent:   "is a folder with content",
	notRegularFile:      "is a link or a device, not a file",
	severalInfoFolders:  "has several dist-info folders",
	severalTopFolders:   "has more than one top folder",
	repeatedField:       "states its DETAIL more than once",
	misnamedRelease:     "is named for another release than its metadata, which says DETAIL",
	unlistedData:        "holds data that its directory does not list",
	disagreeingHeader:   "has a local header that disagrees with the directory",
	dataAfterDirectory:  "holds data after its directory",
	dataAfterLastEntry:  "holds data after its last entry",
	alsoZip:             "can also be read as a zip",
	globalHeaderApplies: "has a global header that changes its entries",
}

// Reason completes a sentence that starts with the name.
func (a Ambiguity) Reason() string {
	return strings.Replace(ambiguityReasons[a.Kind], "DETAIL", a.Detail, 1)
}

func (r *Release) addAmbiguity(ambiguity Ambiguity) {
	if len(r.Ambiguities) < maxAmbiguities {
		r.Ambiguities = append(r.Ambiguities, ambiguity)
	}
}
