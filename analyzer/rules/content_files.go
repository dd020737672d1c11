package rules

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern what a release installs besides its own Python source.

var startupHook = Rule{
	ID: "startup-hook", Level: report.Critical,
	Explanation: "A .pth, .start, sitecustomize or usercustomize file is new or changed. Python runs these whenever it starts, even if nothing imports the package.",
	Advice:      "Read the file before installing. A provider's SDK has no need for one.",
	Check: func(p *Pass) {
		reportFiles(p, StartupFile)
	},
}

var scriptInstalled = Rule{
	ID: "script-installed", Level: report.Critical,
	Explanation: "A script or an entry point is new or changed. A script can take the place of a command on the PATH, and other tools load entry points by themselves.",
	Advice:      "Check what it is called and what it runs.",
	Check: func(p *Pass) {
		reportFiles(p, Command)
		for _, entry := range p.Contents.EntryPoints {
			p.report(inFile(entry.Path, 0, "adds the entry point or script "+clipped(entry.Text), entry.Text))
		}
	},
}

var executableFile = Rule{
	ID: "executable-file", Level: report.Critical,
	Explanation: "A native library, a program or compiled Python is new or changed. It cannot be checked as Python source can, and Python may load it in place of the source.",
	Advice:      "Ask the publisher why it is there. A provider's SDK is plain Python, and Pulumi fetches its plugin separately.",
	Check: func(p *Pass) {
		reportFiles(p, CompiledPython, NativeCode, OtherExecutable)
	},
}

var topLevelPackage = Rule{
	ID: "top-level-package", Level: report.Critical,
	Explanation: "The release installs another top-level package or module. It can overwrite or stand in for one that your program or Pulumi imports.",
	Advice:      "Check what it holds, and that no other dependency uses its name.",
	Check: func(p *Pass) {
		reportFiles(p, DataModule)
		for _, name := range p.Contents.TopLevelNames {
			p.report(found{
				symbol: name.Text, origin: report.Origin{Path: name.Path},
				message: "is another top-level package or module that the release installs",
			})
		}
	},
}

var runnableKinds = map[RunnableKind]string{
	StartupFile:     "file that runs whenever Python starts",
	Command:         "script, installed on the PATH",
	DataModule:      "module, installed among the environment's libraries as data",
	CompiledPython:  "file of compiled Python",
	NativeCode:      "native library or program",
	OtherExecutable: "executable file",
}

func reportFiles(p *Pass, kinds ...RunnableKind) {
	for _, file := range p.Contents.RunnableFiles {
		if !slices.Contains(kinds, file.Kind) {
			continue
		}
		message := "is a changed " + runnableKinds[file.Kind]
		if file.IsNew {
			message = "is a new " + runnableKinds[file.Kind]
		}
		p.report(inFile(file.Path, 0, message, string(file.Kind), string(file.Content[:])))
	}
}
