package rules

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// sampleFacts has every fact that can give a finding of a rule that is not about the API.
func sampleFacts() Facts {
	call := Call{Callee: "os.system", Function: "build", Line: 3, Difference: OtherConstant, Constant: Declaration{Text: "COMMAND", Path: "demo/b.py"}}
	return Facts{
		Package:  "pulumi-demo",
		Versions: Versions{Old: "2.0.0", New: "1.0.0a1"},
		Listing: Listing{
			Quarantined: true, Yanked: true, YankedReason: "bad", OldHasProvenance: true,
			Status: "archived", MismatchedFiles: []string{"demo.whl"},
		},
		Rejections: []Rejection{{"s3.Bucket.size", report.NoSuchInput}},
		Conflicts:  []Conflict{{Package: "pulumi-aws", First: Demand{Range: "==5.1"}, Second: Demand{By: "pulumi-eks", ByVersion: "0.37", Range: "<5"}}},
		Lock: Lock{
			Mismatched: []LockedHash{{Filename: "demo.whl", Algorithm: "sha256", Digest: "aa"}},
			Lost:       []LockedFile{{Filename: "demo.whl"}},
			Unlisted:   []LockedFile{{Filename: "demo.whl", Address: "https://files.example/demo.whl"}},
			Changed:    []LockedHash{{Filename: "demo.whl", Algorithm: "sha256", Digest: "bb"}},
		},
		Sources: Sources{
			Moved:        &SourceMove{Base: Source{LocalPath, "a"}, Head: Source{GitRepository, "https://git.example/b"}},
			AddedIndexes: []Source{{NamedIndex, "https://index.example"}},
		},
		Contents: Contents{
			HasOldRelease:  true,
			Ambiguities:    []Ambiguity{{Name: "demo/a.py", Kind: "colliding-name", Detail: "demo/A.py", Reason: "collides"}},
			RecordFaults:   []RecordFault{{Kind: WrongHash, Path: "demo/a.py"}},
			RunnableFiles:  []RunnableFile{{Kind: StartupFile, Path: "a.pth"}, {Kind: NativeCode, Path: "demo/a.so"}},
			EntryPoints:    []Declaration{{Text: "pip = demo:main", Path: "setup.py"}},
			TopLevelNames:  []Declaration{{Text: "requests", Path: "requests/__init__.py"}},
			Encodings:      []Declaration{{Text: "utf-7", Path: "demo/a.py"}},
			Calls:          []FileCalls{{Kind: ProcessCall, Path: "demo/a.py", Calls: slices.Repeat([]Call{call}, 5)}},
			HelperImports:  []Declaration{{Text: "other", Path: "demo/__init__.py", Line: 9}},
			PluginSettings: []PluginSetting{{Field: PluginServer, Old: "a", New: "b", Path: "demo/pulumi-plugin.json", Line: 2}},
			Dependencies: []Dependency{
				{Name: "left", Path: "METADATA", Difference: FromURL, URL: "https://files.example/left.whl"},
				{Name: "pulumi", Path: "METADATA", Difference: OtherMajor, OldRanges: []string{">=2"}, NewRanges: []string{">=3"}},
			},
			BuildSteps: []BuildStep{{Kind: Compiles, Text: "a.c", Path: "setup.py"}},
		},
	}
}

func listIDs(findings []report.Finding) string {
	var list strings.Builder
	for _, finding := range findings {
		fmt.Fprintln(&list, finding.ID, finding.Rule, finding.Symbol)
	}
	return list.String()
}

// Users' acceptances are stored by ID, so a line of this file must never change.
func TestIDsStayAsTheyWereStored(t *testing.T) {
	want, err := os.ReadFile("testdata/ids.txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), listIDs(Run(sampleFacts()))); diff != "" {
		t.Errorf("IDs (-stored +got):\n%s", diff)
	}
}

// forEachLeaf visits each string, line number and digest below a value.
func forEachLeaf(value reflect.Value, path string, visit func(leaf reflect.Value, path string)) {
	switch value.Kind() {
	case reflect.Struct:
		for field, fieldValue := range value.Fields() {
			if field.IsExported() {
				forEachLeaf(fieldValue, path+"."+field.Name, visit)
			}
		}
	case reflect.Slice:
		for _, element := range value.Seq2() {
			forEachLeaf(element, path, visit)
		}
	case reflect.Pointer:
		forEachLeaf(value.Elem(), path, visit)
	case reflect.String, reflect.Int, reflect.Array:
		visit(value, path)
	}
}

// Each fact in turn is altered. Even the fifth call of a file, which the message
// only counts, must then give another ID.
func TestAnIDChangesWithWhatWasFoundAndNotWithWhere(t *testing.T) {
	placesAndWording := []string{".Line", ".Ambiguities.Reason", ".Calls.Difference", ".Constant.Path", ".TopLevelNames.Path", ".Dependencies.Path"}
	facts := sampleFacts()
	original := listIDs(Run(facts))
	forEachLeaf(reflect.ValueOf(&facts).Elem(), "", func(leaf reflect.Value, path string) {
		saved := reflect.ValueOf(leaf.Interface())
		defer leaf.Set(saved)
		switch leaf.Kind() {
		case reflect.String:
			leaf.SetString(leaf.String() + "1")
		case reflect.Int:
			leaf.SetInt(leaf.Int() + 1)
		default:
			leaf.Index(0).SetUint(1)
		}
		wantSame := slices.ContainsFunc(placesAndWording, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
		if isSame := listIDs(Run(facts)) == original; isSame != wantSame {
			t.Errorf("with another %s, the IDs stay the same: %t, want %t", path, isSame, wantSame)
		}
	})
}

func TestTheSumOfAFloodStandsForEachFindingInIt(t *testing.T) {
	floodEndingIn := func(last string) string {
		var files []RunnableFile
		for i := range maxListed {
			files = append(files, RunnableFile{Kind: NativeCode, Path: fmt.Sprint(i)})
		}
		return listIDs(Run(Facts{Contents: Contents{RunnableFiles: append(files, RunnableFile{Kind: NativeCode, Path: last})}}))
	}
	if floodEndingIn("a.so") == floodEndingIn("b.so") {
		t.Error("two floods that differ in an unlisted file have the same IDs")
	}
}
