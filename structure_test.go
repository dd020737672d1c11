package wheelwatch_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/wheelwatch/wheelwatch/"

// goList returns the words of each line that `go list` prints, with our module's name left out.
func goList(t *testing.T, args ...string) [][]string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "./")) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"cmd", "bot", "templates", "analyzer"}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }
	speaksHTTP := []string{"./analyzer/analyzertest/notestest", "./analyzer/release/notes", "./analyzer/upgrade/index", "./analyzer/analyzertest/releasetest"}
	startsProcesses := []string{"./analyzer/tree", "./analyzer/analyzertest/notestest", "./analyzer/analyzertest/witnesstest"}

	for _, row := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...", "./bot/...", "./templates/...", "./analyzer/...") {
		importer := row[0]
		inAnalyzer := layers[layerOf(importer)] == "analyzer"
		for _, imported := range row[1:] {
			switch ours := strings.HasPrefix(imported, "./"); {
			case ours && layerOf(imported) < layerOf(importer):
				t.Errorf("%s imports %s, against the order %v", importer, imported, layers)
			case ours && strings.HasPrefix(importer, imported+"/"):
				t.Errorf("%s imports its parent %s", importer, imported)
			case ours && importer == "./analyzer/report" && imported != "./analyzer/python/pytype":
				t.Errorf("%s must import nothing of ours except the types of its changes, but imports %s", importer, imported)
			case inAnalyzer && imported == "net/http" && !slices.Contains(speaksHTTP, importer):
				t.Errorf("%s uses the network, which in the analyzer only the clients of the index and of release notes may", importer)
			case inAnalyzer && imported == "os/exec" && !slices.Contains(startsProcesses, importer):
				t.Errorf("%s starts a process, which in the analyzer only the git reader may", importer)
			}
		}
	}
}

func TestProductLinksNoTestCode(t *testing.T) {
	for _, row := range goList(t, "-deps", "./cmd/wheelwatch") {
		if path := row[0]; strings.HasPrefix(path, "./") && strings.HasSuffix(path, "test") {
			t.Errorf("cmd/wheelwatch links %s", path)
		}
	}
}
