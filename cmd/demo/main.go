// Command demo runs the real bot against a stand-in for GitHub and a package
// index, all on loopback, and prints one upgrade from its plan to a green check.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type options struct {
	Releases []string `arg:"" optional:"" type:"existingfile" name:"old-and-new" help:"Two wheels or sdists of one provider, to use in place of the sample."`
	Serve    bool     `help:"Stay up afterwards, to serve the diff page."`
}

func main() {
	var given options
	command := kong.Parse(&given, kong.Name("demo"), kong.Description("Shows wheelwatch on one upgrade, from its plan to a green check, with no account and no network."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command.FatalIfErrorf(run(ctx, given, os.Stdout))
}

func run(ctx context.Context, given options, out io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "wheelwatch-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	story, err := newStory(given.Releases, dir)
	if err != nil {
		return err
	}
	stage, err := newStage(ctx, dir, story.releases...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.close()) }()

	pull, err := story.tell(ctx, stage, out)
	if err != nil || !given.Serve {
		return err
	}
	page := stage.pageIn(pull)
	if page == "" {
		return errors.New("the releases were not compared, so there is no diff page")
	}
	fmt.Fprintf(out, "==> The diff page is up until you press Ctrl-C:\n\n%s\n", page)
	<-ctx.Done()
	return nil
}
