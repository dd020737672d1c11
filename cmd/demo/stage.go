package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"regexp"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// stage is the bot with everything that it talks to.
type stage struct {
	github *githubtest.Server
	index  *releasetest.Index
	// analyzer serves the bot, and the commands that the story's maintainer runs.
	analyzer *analyzer.Analyzer
	botURL   string
	// stopBot is nil until the bot runs.
	stopBot func() error
}

func newStage(ctx context.Context, dataDir string, releases ...string) (*stage, error) {
	index, err := releasetest.NewIndex(releases...)
	if err != nil {
		return nil, err
	}
	s := &stage{github: githubtest.New(githubtest.Options{}), index: index}
	if err := s.startBot(ctx, dataDir); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *stage) startBot(ctx context.Context, dataDir string) error {
	checker, err := analyzer.New(analyzer.Options{IndexURL: s.index.URL, DataDir: dataDir})
	if err != nil {
		return err
	}
	s.analyzer = checker
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.botURL = "http://" + listener.Addr().String()
	server, err := bot.New(ctx, bot.Config{
		AppID: s.github.AppID, PrivateKey: s.github.PrivateKey, WebhookSecret: s.github.WebhookSecret,
		GitHubAPIURL: s.github.APIURL, PublicURL: s.botURL, DataDir: dataDir, Analyzer: checker,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s.github.SetWebhookURL(s.botURL + "/webhook")

	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener, nil) }()
	s.stopBot = func() error {
		cancel()
		return <-served
	}
	return nil
}

func (s *stage) close() error {
	defer s.github.Close()
	defer s.index.Close()
	if s.stopBot == nil {
		return nil
	}
	return s.stopBot()
}

// awaitAnswer waits for a concluded check run on the head, other than the
// earlier one. The bot concludes it after it has written the comment.
func (s *stage) awaitAnswer(ctx context.Context, pull *githubtest.Pull, earlier int64) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for {
		if check := pull.Check(); check.ID != earlier && check.Conclusion != "" {
			return nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("wait for the bot: %w", context.Cause(ctx))
		}
	}
}

// pageIn returns the diff page that the bot's comment links to, if any.
func (s *stage) pageIn(pull *githubtest.Pull) string {
	comments := pull.AppComments()
	if len(comments) == 0 {
		return ""
	}
	return regexp.MustCompile(regexp.QuoteMeta(s.botURL) + `/[^)#\s]+`).FindString(comments[0].Body)
}
