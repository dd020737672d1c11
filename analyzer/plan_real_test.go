package analyzer_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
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
	for _, name := range []string{"pulumi-aws", "pulumi-vault"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			versions, allBytes := publishReal(t, w.index, name)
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

// publishReal lists a provider's releases of testdata/releases-full.txt on an index.
func publishReal(tb testing.TB, index *releasetest.Index, name string) (versions []string, size int64) {
	listed, err := os.ReadFile("testdata/releases-full.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.FieldsSeq(string(listed)) {
		version, isOfProvider := strings.CutPrefix(line, name+"==")
		if !isOfProvider {
			continue
		}
		path := releasetest.Real(tb, name, version)
		info, err := os.Stat(path)
		if err == nil {
			err = index.Add(releasetest.Listed{Path: path})
		}
		if err != nil {
			tb.Fatal(err)
		}
		versions, size = append(versions, version), size+info.Size()
	}
	return versions, size
}

// BenchmarkPlan plans ten providers for 100 projects of 1,000 lines, each of which
// uses three of them. "warm" has the cache of an earlier plan, and "edited" has it
// too but for a repository that has changed since.
func BenchmarkPlan(b *testing.B) {
	calls := [][2]string{
		{"aws", "ec2.Eip(name, vpc=True)"}, {"vault", "Policy(name, policy=name)"}, {"azuread", "Group(name, display_name=name)"},
		{"cloudflare", "Zone(name, zone=name, account_id=name)"}, {"gcp", "storage.Bucket(name, location='EU')"},
		{"github", "Repository(name)"}, {"gitlab", "Project(name)"}, {"keycloak", "Realm(name, realm=name)"},
		{"linode", "User(name, username=name, email=name, placement_group_grants=[])"},
		{"tls", "CertRequest(name, private_key_pem=name, key_algorithm='RSA')"},
	}
	index, err := releasetest.NewIndex()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(index.Close)
	repository := tree.Map{}
	for _, call := range calls {
		versions, _ := publishReal(b, index, "pulumi-"+call[0])
		repository["requirements.txt"] += fmt.Sprintf("pulumi-%s==%s\n", call[0], versions[0])
	}
	for project := range 100 {
		var source strings.Builder
		for i := range 200 {
			call := calls[(project+i%3)%len(calls)]
			if i < 3 {
				fmt.Fprintf(&source, "import pulumi_%s\n", call[0])
			}
			fmt.Fprintf(&source, "def make_%d(name):\n    return pulumi_%s.%s\n\nmade_%d = make_%d('r%d')\n\n", i, call[0], call[1], i, i, i)
		}
		repository[fmt.Sprintf("projects/p%d/__main__.py", project)] = source.String()
	}

	plan := func(b *testing.B, dataDir string) {
		planner, err := analyzer.New(analyzer.Options{IndexURL: index.URL, DataDir: dataDir})
		if err != nil {
			b.Fatal(err)
		}
		planned, err := planner.Plan(b.Context(), repository, analyzer.PlanOptions{})
		if err != nil || len(planned.Providers) != len(calls) || planned.Providers[0].NewestUnaffected != "6.83.4" {
			b.Fatalf("got %d providers, %v", len(planned.Providers), err)
		}
	}
	var dataDir string
	keptDir := b.TempDir()
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			dataDir, _ = os.MkdirTemp(keptDir, "")
			plan(b, dataDir)
		}
	})
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			plan(b, dataDir)
		}
	})
	b.Run("edited", func(b *testing.B) {
		for b.Loop() {
			repository["projects/p0/__main__.py"] += "# edited\n"
			plan(b, dataDir)
		}
	})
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
