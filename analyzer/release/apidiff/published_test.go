package apidiff_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// facts are what an upgrade changes, as extracted with Python's ast from the
// provider's git history.
type facts struct {
	// findings holds "rule symbol" for each finding about the API.
	findings []string
	// counted holds the number of findings of the rules that findings lists only in part.
	counted map[report.RuleID]int
	// removedInputTypes and removedOutputTypes went with removed properties and resources.
	removedInputTypes, removedOutputTypes int
	added                                 map[report.AdditionKind]int
}

var linodeMinor = facts{
	findings: []string{
		"property-removed User.placement_group_grants",
		"property-removed get_user.placement_group_grants",
		"property-removed UserGlobalGrantsArgs.add_placement_groups",
		"property-removed GetUsersUserGlobalGrantArgs.add_placement_groups",
		"property-removed GetUsersUserArgs.placement_group_grants",
		"property-removed outputs.GetUserGlobalGrantResult.add_placement_groups",
		"parameters-shifted get_user",
		"parameters-shifted get_vpc_ips",
		"output-now-optional VpcSubnet.ipv4",
	},
	counted:           map[report.RuleID]int{"echo-field-now-required": 11},
	removedInputTypes: 3, removedOutputTypes: 3,
	// Twins count once: 10 outputs, 11 result fields and 15 fields of output types.
	added: map[report.AdditionKind]int{report.AddedFunction: 2, report.AddedType: 25, report.AddedProperty: 36},
}

var linodeNoise = facts{
	findings: []string{
		"echo-field-now-required GetLkeClusterPoolArgs.k8s_version",
		"echo-field-now-required GetLkeClusterPoolArgs.update_strategy",
	},
	added: map[report.AdditionKind]int{report.AddedProperty: 4},
}

var eksMajor = facts{
	findings: []string{"property-removed Cluster.default_addons_to_remove"},
	added:    map[report.AdditionKind]int{report.AddedProperty: 3},
}

var gcpDowngrade = facts{
	findings: []string{
		"resource-removed dataplex.AspectType",
		"resource-removed dataplex.EntryGroupIamPolicy",
		"resource-removed kms.AutokeyConfig",
		"resource-removed kms.KeyHandle",
		"resource-removed networkservices.LbRouteExtension",
		"function-removed compute.get_subnetworks",
		"function-removed dataplex.get_aspect_type_iam_policy",
		"function-removed dataplex.get_entry_group_iam_policy",
		"property-removed compute.InterconnectAttachment.subnet_length",
		"property-removed compute.SecurityPolicyRule.rate_limit_options",
		"property-removed datastream.ConnectionProfile.create_without_validation",
		"property-removed datastream.PrivateConnection.create_without_validation",
		"property-removed datastream.Stream.create_without_validation",
		"input-now-required compute.RegionSslPolicy.region",
		"input-now-required networkservices.LbTrafficExtensionExtensionChainExtensionArgs.authority",
		"input-now-required networkservices.LbTrafficExtensionExtensionChainExtensionArgs.timeout",
		"input-now-required compute.SecurityPolicyRuleRateLimitOptionsArgs.conform_action",
		"type-changed dns.ManagedZone.managed_zone_id",
		"type-changed dns.get_managed_zone.managed_zone_id",
		"type-changed dns.outputs.GetManagedZonesManagedZoneResult.managed_zone_id",
		"output-now-optional appengine.DomainMapping.ssl_settings",
		"valid-value-removed tpu.V2VmAcceleratorConfigArgs.type",
	},
	// 5 properties of resources, and 21 nested fields of which 13 are also inputs.
	counted:           map[report.RuleID]int{"resource-removed": 11, "property-removed": 26, "input-now-required": 11},
	removedInputTypes: 32, removedOutputTypes: 49,
}

func TestPublishedUpgrades(t *testing.T) {
	for pair, want := range map[upgrade]facts{
		{"pulumi-linode", "5.2.0", "5.4.0"}:       linodeMinor,
		{"pulumi-linode", "5.0.0", "5.1.1"}:       linodeNoise,
		{"pulumi-eks", "3.8.1", "4.2.0"}:          eksMajor,
		{"pulumi-spotinst", "3.123.1", "3.124.0"}: {added: map[report.AdditionKind]int{report.AddedProperty: 1}},
		{"pulumi-gcp", "7.25.0", "7.24.0"}:        gcpDowngrade,
		{"pulumi-linode", "5.1.0", "5.1.1"}:       {},
	} {
		t.Run(pair.String(), func(t *testing.T) { want.check(t, pair) })
	}
}

// An index may delete a pre-release at any time, so these may be missing even in CI.
func TestPublishedPreReleases(t *testing.T) {
	t.Setenv("WHEELWATCH_TEST_STRICT", "")
	for pair, want := range map[upgrade]facts{
		{"pulumi-linode", "5.3.0a1757052548", "5.4.0"}:                  linodeMinor,
		{"pulumi-linode", "5.1.0a1752772340", "5.1.1a1753933550"}:       linodeNoise,
		{"pulumi-eks", "3.9.0a1742626547", "4.2.0"}:                     eksMajor,
		{"pulumi-spotinst", "3.124.0a1752907291", "3.124.0a1753398242"}: {},
	} {
		t.Run(pair.String(), func(t *testing.T) { want.check(t, pair) })
	}
}

func (want facts) check(t *testing.T, pair upgrade) {
	t.Helper()
	result := pair.compare(t)
	got := facts{counted: map[report.RuleID]int{}, added: map[report.AdditionKind]int{}}
	for _, finding := range result.Findings {
		if !strings.HasSuffix(finding.Origin.Path, ".py") {
			continue // about dependencies
		}
		_, isCounted := want.counted[finding.Rule]
		if isCounted {
			got.counted[finding.Rule]++
		}
		if line := string(finding.Rule) + " " + finding.Symbol; !isCounted || slices.Contains(want.findings, line) {
			got.findings = append(got.findings, line)
		}
		for _, symbol := range finding.Also {
			if strings.HasSuffix(symbol, "Args") {
				got.removedInputTypes++
			} else {
				got.removedOutputTypes++
			}
		}
	}
	for _, addition := range result.Additions {
		got.added[addition.Kind]++
	}

	wantSame(t, "findings", want.findings, got.findings)
	if !maps.Equal(want.counted, got.counted) || !maps.Equal(want.added, got.added) {
		t.Errorf("counted %v and added %v, want %v and %v", got.counted, got.added, want.counted, want.added)
	}
	if diff := cmp.Diff([]int{want.removedInputTypes, want.removedOutputTypes}, []int{got.removedInputTypes, got.removedOutputTypes}); diff != "" {
		t.Errorf("removed input and output types (-want +got):\n%s", diff)
	}
}
