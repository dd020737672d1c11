package coreuse_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func realRelease(t *testing.T, pin string) *wheel.Release {
	t.Helper()
	name, version, _ := strings.Cut(pin, "==")
	return wheeltest.Open(t, releasetest.Real(t, name, version))
}

// provider is a real release, installed for the oracle.
type provider struct {
	Folder string
	// Packages starts with the root.
	Packages []string

	pin   string
	api   *sdk.API
	needs coreuse.Needs
}

func installProvider(t *testing.T, pin string) provider {
	t.Helper()
	release := realRelease(t, pin)
	p := provider{Folder: wheeltest.Install(t, release), pin: pin, api: sdk.Open(release)}
	p.Packages = slices.DeleteFunc(p.api.Modules(), func(name string) bool { return !p.api.IsPackage(name) })
	p.needs = coreuse.Find(p.api, p.Packages)
	return p
}

// raises reports whether we take a package's import, or a resource's get, to raise.
func (p provider) raises(core *sdk.API, name string) bool {
	if class, isGet := strings.CutSuffix(name, ".get"); isGet && !p.api.HasModule(name) {
		symbol, _ := p.api.Lookup(bind.Parent(class), bind.LastPart(class))
		return symbol.Class != nil && symbol.Class.Resource != nil && symbol.Class.Resource.GetFailure != nil
	}
	place := report.Place{Owner: sdk.Ref{Module: name}, Access: report.Named}
	needs := coreuse.Needs{place: p.needs[place]}
	return p.api.ImportFailure(name) != nil || (!needs.AreBasic() && len(needs.Unmet(core)) > 0)
}

// agreeWithPython imports each provider's packages beside each core, calls every
// get, and requires that exactly those raise that we say do.
func agreeWithPython(t *testing.T, cores, pins []string) {
	t.Helper()
	python := releasetest.Tool(t, "oracle/bin/python")
	providers := make([]provider, len(pins))
	for i, pin := range pins {
		providers[i] = installProvider(t, pin)
	}
	type outcome struct{ IsGet, Raises bool }
	counts := map[outcome]int{}
	for _, version := range cores {
		release := realRelease(t, "pulumi=="+version)
		core := sdk.Open(release)
		request, err := json.Marshal(map[string]any{"Core": wheeltest.Install(t, release), "Providers": providers})
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), python, "-I", "-W", "ignore", "testdata/oracle.py")
		cmd.Stdin, cmd.Stderr = bytes.NewReader(request), os.Stderr
		reply, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		var outcomes []map[string]string
		if err := json.Unmarshal(reply, &outcomes); err != nil {
			t.Fatal(err)
		}
		for i, p := range providers {
			for name, raised := range outcomes[i] {
				if predicted := p.raises(core, name); predicted != (raised != "") {
					t.Errorf("%s with pulumi %s: %s is taken to raise: %t, and Python raises %q", p.pin, version, name, predicted, raised)
				}
				counts[outcome{IsGet: strings.HasSuffix(name, ".get"), Raises: raised != ""}]++
			}
		}
	}
	t.Logf("%+v", counts)
	if len(counts) != 4 {
		t.Error("imports and gets should each both work and raise somewhere")
	}
}

func TestAgreesWithPython(t *testing.T) {
	agreeWithPython(t, []string{"3.138.0", "3.259.0"}, []string{
		"pulumi-newrelic==5.2.0", "pulumi-random==4.14.0", "pulumi-random==4.18.3", "pulumi-tls==5.0.10", "pulumi-azuread==5.43.0",
	})
}

func TestAgreesWithPythonOnManyPairs(t *testing.T) {
	releasetest.Full(t)
	list, err := os.ReadFile("testdata/releases-full.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cores, pins []string
	for _, pin := range strings.Fields(string(list)) {
		if version, isCore := strings.CutPrefix(pin, "pulumi=="); isCore {
			cores = append(cores, version)
		} else {
			pins = append(pins, pin)
		}
	}
	agreeWithPython(t, cores, pins)
}
