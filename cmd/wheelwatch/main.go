// Command wheelwatch tells what an upgrade of a Pulumi provider breaks.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

// The exit statuses besides 0.
const (
	exitVerdict = 1
	exitTrouble = 2
)

// errFailingVerdict says that the report was written, and earned one of --fail-on.
var errFailingVerdict = errors.New("the report has a failing verdict")

// version is set when a release is built. Otherwise Go's build information serves.
var version string

type commandLine struct {
	Diff   diffCommand   `cmd:"" help:"Compare two releases of a package."`
	Check  checkCommand  `cmd:"" help:"Check the upgrades in this git work tree."`
	Fix    fixCommand    `cmd:"" help:"Mend the lines that an upgrade breaks."`
	Plan   planCommand   `cmd:"" help:"Say how far each provider of this repository can go."`
	Action actionCommand `cmd:"" help:"Check a pull request from inside a GitHub workflow."`
	Serve  serveCommand  `cmd:"" help:"Run the GitHub App."`
	Setup  setupCommand  `cmd:"" help:"Create the GitHub App and save its credentials."`
	Rules  rulesCommand  `cmd:"" help:"List and explain the rules."`

	Version kong.VersionFlag `help:"Print the version."`
}

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	parser := kong.Must(&commandLine{},
		kong.Name("wheelwatch"),
		kong.Description("Tells what an upgrade of a Pulumi provider breaks, without running anything."),
		kong.Vars{"version": "wheelwatch " + currentVersion()}, analyzerDefaults(), outputDefaults(),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		_ = writeText(os.Stderr, fmt.Sprintf("wheelwatch: %v\nRun `wheelwatch --help` for usage.\n", err))
		return exitTrouble
	}
	// The server's memory follows its settings and its cgroup.
	if command.Command() != "serve" {
		tuneCollector()
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case errors.Is(err, errFailingVerdict):
		return exitVerdict
	default:
		_ = writeText(os.Stderr, fmt.Sprintf("wheelwatch: %v\n", err))
		return exitTrouble
	}
}

func currentVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return build.Main.Version
	}
	return version
}
