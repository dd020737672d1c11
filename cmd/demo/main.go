// Command demo runs the real bot against a stand-in for GitHub and a package
// index, all on loopback, and prints what happens on an upgrade pull request.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

type options struct {
	Releases []string `arg:"" optional:"" type:"existingfile" name:"old-and-new" help:"Two wheels or sdists of one provider, to use in place of the sample."`
	Serve    bool     `help:"Stay up afterwards, to serve the diff page."`
}

func main() {
	var given options
	command := kong.Parse(&given, kong.Name("demo"), kong.Description("Shows wheelwatch on a pull request, with no account and no network."))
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
	stage, err := newStage(ctx, dir, story.oldFile, story.newFile)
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

func (s story) tell(ctx context.Context, stage *stage, out io.Writer) (*githubtest.Pull, error) {
	repo := stage.github.Install("acme").CreateRepo("infra", s.repository())
	fmt.Fprintf(out, "==> A pull request upgrades %s from %s to %s. wheelwatch comments:\n\n", s.name, s.old, s.new)
	pull := repo.OpenPull(s.pin(s.new))
	if err := stage.awaitAnswer(ctx, pull, 0); err != nil {
		return nil, err
	}
	show(out, pull)

	fmt.Fprint(out, "==> A maintainer comments /recheck.\n\n")
	earlier := pull.Check().ID
	pull.Comment(githubtest.Maintainer, "/recheck")
	if err := stage.awaitAnswer(ctx, pull, earlier); err != nil {
		return nil, err
	}
	comments := pull.Comments()
	fmt.Fprintf(out, "Reaction: %s\n", strings.Join(comments[len(comments)-1].Reactions, ", "))
	showCheck(out, pull)

	if s.fix == nil {
		return pull, nil
	}
	fmt.Fprint(out, "==> A push fixes those lines. wheelwatch edits its comment:\n\n")
	pull.Push(s.fix)
	if err := stage.awaitAnswer(ctx, pull, 0); err != nil {
		return nil, err
	}
	show(out, pull)
	return pull, nil
}

func show(out io.Writer, pull *githubtest.Pull) {
	for _, comment := range pull.AppComments() {
		fmt.Fprintf(out, "%s\n\n", comment.Body)
	}
	showCheck(out, pull)
}

func showCheck(out io.Writer, pull *githubtest.Pull) {
	check := pull.Check()
	fmt.Fprintf(out, "Check run: %s (%s)\n\n", check.Conclusion, check.Title)
}
