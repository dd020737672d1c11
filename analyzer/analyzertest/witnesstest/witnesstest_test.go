package witnesstest_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/witnesstest"
)

func TestARunGivesEachFailureAndRequest(t *testing.T) {
	const program = `import os, pulumi_tls as tls
key = tls.PrivateKey("a", algorithm="RSA")
tls.PrivateKey("b",
    algorism="RSA")
key.rsa_bits.apply(lambda bits: bits.upper())
print(tls.get_public_key(private_key_pem=key.algorithm).algorithm.upper())
os.system("true")
`
	got := witnesstest.Run(t, witnesstest.Job{Release: releasetest.Real(t, "pulumi-tls", "5.0.0"), Programs: map[string]string{"a.py": program}})
	want := witnesstest.Outcome{
		Failures: []witnesstest.Failure{
			{Error: "TypeError", First: 3, Last: 4},
			{Error: "AttributeError", First: 5, Last: 5},
			{Error: "PermissionError", First: 7, Last: 7},
		},
		Requests: []witnesstest.Request{
			{Token: "tls:index/getPublicKey:getPublicKey", Inputs: `{"privateKeyPem": "text"}`},
			{Token: "tls:index/privateKey:PrivateKey", Name: "a", Inputs: `{"algorithm": "RSA"}`},
		},
	}
	if diff := cmp.Diff(want, got["a.py"], cmpopts.IgnoreFields(witnesstest.Failure{}, "Message")); diff != "" {
		t.Error(diff)
	}
}

func TestExamplesAreTakenOnceAndAsTheirReaderSeesThem(t *testing.T) {
	docstring := strings.ReplaceAll(`    """
    '''python
    if a:
        b = \"\"\"\\n\"\"\"
    '''
    '''sh
    pulumi import
    '''
    """
`, "'''", "```")
	release := releasetest.Release{Name: "pulumi-demo", Version: "1.0.0", Files: map[string]string{
		"pulumi_demo/s3/bucket.py": "class Bucket:\n" + docstring + docstring,
	}}
	path, err := release.WriteWheel(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"s3_bucket_1.py": "if a:\n    b = \"\"\"\\n\"\"\"\n"}
	if diff := cmp.Diff(want, witnesstest.Examples(t, path)); diff != "" {
		t.Error(diff)
	}
}
