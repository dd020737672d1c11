package rules

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func TestAReplacementIsNamedAsPythonWritesIt(t *testing.T) {
	for path, want := range map[string]string{
		"ingressRules[*].fromPort": "ingress_rules[*].from_port",
		"network.ipv6Address":      "network.ipv6_address",
		"storage.kmsIDArn":         "storage.kms_id_arn",
		"network.subnetIDs":        "network.subnet_ids",
		"":                         "it",
	} {
		findings := Run(Facts{Changes: []*report.Change{{Kind: report.ReplacementAdded, NewValue: path}}})
		if got := findings[0].Message; got != "now has the resource replaced when "+want+" changes" {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
