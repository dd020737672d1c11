package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var buildChanged = Rule{
	ID: "build-changed", Level: report.Critical,
	Explanation: "Building the sdist needs a new package that is not a usual build tool, fetches from another index, uses a backend or command of its own, installs a start-up file, or compiles native code. All of that runs when the sdist is installed.",
	Advice:      "Check what the build now runs, or wait for a release with a wheel.",
	Check: func(p *Pass) {
		for _, step := range p.Contents.BuildSteps {
			text := step.Text
			if step.Kind == UnreadableSettings {
				text = "" // it is the parser's wording
			}
			p.report(inFile(step.Path, 0, fmt.Sprintf(buildSteps[step.Kind], clipped(step.Text)), string(step.Kind), text))
		}
	},
}

var buildSteps = map[BuildStepKind]string{
	NeedsTool:           "needs %s to build",
	Compiles:            "compiles %s",
	InstallsStartupFile: "installs %s, which can run whenever Python starts",
	FetchesPackages:     "fetches packages from %s",
	RunsOwnCommand:      "runs its own build command %s",
	RunsOwnBackend:      "runs its own build backend from %s",
	UnreadableSettings:  "has settings that cannot be read (%s)",
}
