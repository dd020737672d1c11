package fix

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// rejectedUse is a use that the edited code is rejected for, traced back to the files as stored.
type rejectedUse struct {
	report.Use
	finding report.FindingID
}

// rejudge returns what the code is rejected for once a trial's edits are made.
// Where that is enough, it judges only the programs that may run an edited file.
func (p *proposer) rejudge(ctx context.Context, t *trial) ([]rejectedUse, error) {
	edited, around, editsSettings := map[string][]byte{}, map[string]bool{}, false
	for path, revised := range t.revisions {
		edited[path], around[path] = revised.edited, true
		editsSettings = editsSettings || program.HoldsSettings(path)
	}
	// Whether a setting is rejected depends on all the code of its project.
	if !editsSettings {
		findings, err := p.Rejudge(ctx, edited, around)
		if err != nil {
			return nil, err
		}
		// A new hit away from the edits may be there only because a program was left out:
		//
		//	print(bucket.team)     # in a library that the edited program imports
		//	bucket.team = "web"    # in another program, which makes it no hit
		rejected := t.rejectedIn(findings)
		isInDoubt := func(use rejectedUse) bool {
			return p.earlierUse(use) == nil && len(p.candidatesAround(t, use.Use)) == 0
		}
		if !slices.ContainsFunc(rejected, isInDoubt) {
			return rejected, nil
		}
	}
	findings, err := p.Rejudge(ctx, edited, nil)
	return t.rejectedIn(findings), err
}

func (t *trial) rejectedIn(findings []report.Finding) (rejected []rejectedUse) {
	for _, finding := range findings {
		for _, use := range finding.Uses {
			if !use.Effect.Breaks() && use.Effect != report.AlreadyBroken {
				continue
			}
			use.Bytes, use.Calls = t.revisions[use.Path].trace(use.Bytes), slices.Clone(use.Calls)
			for i, call := range use.Calls {
				use.Calls[i].Bytes = t.revisions[call.Path].trace(call.Bytes)
			}
			rejected = append(rejected, rejectedUse{use, finding.ID})
		}
	}
	return rejected
}
