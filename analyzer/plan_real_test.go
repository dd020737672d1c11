package analyzer_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// realProgram meets breaks of both providers' seventh majors.
var realProgram = tree.Map{"__main__.py": `import pulumi_aws as aws
import pulumi_vault as vault

address = aws.ec2.Eip("gateway", vpc=True)
bucket = aws.s3.Bucket("logs", tags={"address": address.public_ip})
aws.opsworks.Stack("legacy", region="us-east-1", service_role_arn="role", default_instance_profile_arn="profile")
vault.azure.Backend("azure", subscription_id="a", tenant_id="b", use_microsoft_graph_api=True)
`}

// TestPlanOfRealReleasesEqualsADiffOfEach plans from the first release of each
// provider in testdata/releases-full.txt. WHEELWATCH_TEST_CODE names a folder of
// code to use in place of realProgram.
func TestPlanOfRealReleasesEqualsADiffOfEach(t *testing.T) {
	releasetest.Full(t)
	code := realProgram
	if folder := os.Getenv("WHEELWATCH_TEST_CODE"); folder != "" {
		code = pythonFilesOf(t, tree.Dir(folder))
	}
	listed, err := os.ReadFile("testdata/releases-full.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"pulumi-aws", "pulumi-vault"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			var versions []string
			var allBytes int64
			for line := range strings.FieldsSeq(string(listed)) {
				if version, isOfProvider := strings.CutPrefix(line, name+"=="); isOfProvider {
					versions, allBytes = append(versions, version), allBytes+w.publishReal(name, version)
				}
			}
			readBytes := w.relay(func(*http.Response) {})

			got := planOutline(w.plan(with(code, requires(name+"=="+versions[0])))[0])
			share := float64(readBytes.Load()) / float64(allBytes)
			t.Logf("%d releases, of whose %d MB the plan read %.1f%%: %s", len(versions), allBytes>>20, 100*share, got)
			if name == "pulumi-aws" && share >= 0.2 {
				t.Error("that is a fifth or more")
			}
			if want := w.planByEveryDiff(name, versions[0], versions[1:], code); got != want {
				t.Errorf("a diff of each release gives %s", want)
			}
		})
	}
}

func (w *world) publishReal(name, version string) (size int64) {
	path := releasetest.Real(w.t, name, version)
	info, err := os.Stat(path)
	if err == nil {
		err = w.index.Add(releasetest.Listed{Path: path})
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return info.Size()
}

func pythonFilesOf(t *testing.T, folder tree.Tree) tree.Map {
	paths, err := folder.Paths(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	files, err := folder.Read(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	code := tree.Map{}
	for _, file := range files {
		if strings.HasSuffix(file.Path, ".py") && file.Err == nil {
			code[file.Path] = string(file.Data)
		}
	}
	return code
}
