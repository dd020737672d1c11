package main

import (
	"context"
	"fmt"
	"net"
	"os"

	"github.com/wheelwatch/wheelwatch/bot/setup"
)

type setupCommand struct {
	PublicURL    string `env:"WHEELWATCH_PUBLIC_URL" required:"" placeholder:"URL" help:"Where GitHub will reach this server."`
	Org          string `placeholder:"LOGIN" help:"The organization that owns the App (default: your own account)."`
	Name         string `placeholder:"NAME" help:"The App's name, unique on GitHub (default: wheelwatch, or wheelwatch-ORG)."`
	Public       bool   `help:"Let other accounts install the App."`
	GitHubAPIURL string `name:"github-api-url" env:"WHEELWATCH_GITHUB_API_URL" placeholder:"URL" help:"The API's base, such as https://HOST/api/v3 (default: github.com's)."`
	Listen       string `env:"WHEELWATCH_LISTEN" default:"127.0.0.1:0" placeholder:"HOST:PORT" help:"Where to serve the page that leads to GitHub (default: a free local port)."`
	Replace      bool   `help:"Create another App, and move the saved credentials aside."`
	Code         string `placeholder:"CODE" help:"Finish an earlier setup, with the code from the address that GitHub sent the browser back to."`
	dataFlags
}

// Help is shown by kong.
func (*setupCommand) Help() string {
	return `Prints a link to open in a browser. GitHub creates the App, and its credentials
are saved in the data folder, where serve finds them.

Example:

  wheelwatch setup --org acme --public-url https://wheelwatch.example.com`
}

// Run waits until the browser has been to GitHub and back.
func (c *setupCommand) Run(ctx context.Context) error {
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	return setup.Run(ctx, setup.Options{
		PublicURL: c.PublicURL, APIURL: c.GitHubAPIURL, Organization: c.Org, Name: c.Name, Public: c.Public,
		DataDir: c.DataDir, Replace: c.Replace, Code: c.Code,
	}, listener, os.Stdout)
}
