package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Private is one entry of the operator's file of private indexes.
type Private struct {
	URL      string `yaml:"url"`
	Username string `yaml:"username"`
	// PasswordVariable names the environment variable that holds the password
	// or token, so that the file itself need not be a secret.
	PasswordVariable string `yaml:"password_env"`
	// PasswordFile and PasswordCommand are for a token that expires. The file is
	// read again, or the command run again, as needed.
	PasswordFile    string   `yaml:"password_file"`
	PasswordCommand []string `yaml:"password_command"`
	Packages        []string `yaml:"packages"`
	// Aliases are what else repositories call the index. They are never contacted.
	Aliases  []string `yaml:"aliases"`
	Audience `yaml:",inline"`

	run RunCommand
}

// RunCommand runs a program with its arguments, and returns what it prints. The
// analyzer starts no such process itself. The error may be shown in a comment.
type RunCommand func(ctx context.Context, command []string) (string, error)

// ReadPrivate reads the operator's file of private indexes. Run is for each password_command.
func ReadPrivate(filename string, run RunCommand) ([]Private, error) {
	file, err := os.Open(filename)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var settings struct {
		Indexes []Private `yaml:"indexes"`
	}
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(&settings); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	for i := range settings.Indexes {
		settings.Indexes[i].run = run
	}
	return settings.Indexes, nil
}

// index uses the main index's login if it has the same address and none of its own.
func (p Private) index(main *Index, user UserSettings) (*Index, error) {
	x, err := newIndex(p.URL, user)
	if err != nil {
		return nil, err
	}
	if err := p.checkPatterns(); err != nil {
		return nil, err
	}
	switch own, err := p.login(); {
	case err != nil:
		return nil, err
	case own != nil:
		x.client = newClient(x.address, own)
	case !x.hasLogin && x.URL() == main.URL():
		x.client = main.client
	}
	x.audience = &p.Audience
	for _, pattern := range p.Packages {
		x.packages = append(x.packages, separators.ReplaceAllString(pattern, "-"))
	}
	for _, alias := range p.Aliases {
		if alias = canonical(alias); alias != "" {
			x.aliases = append(x.aliases, alias)
		}
	}
	return x, nil
}

// login returns nil if the entry gives none.
func (p Private) login() (*login, error) {
	given := slices.DeleteFunc([]string{p.PasswordVariable, p.PasswordFile, strings.Join(p.PasswordCommand, "")}, func(key string) bool { return key == "" })
	result := &login{username: p.Username}
	switch {
	case len(given) > 1:
		return nil, errors.New("give only one of password_env, password_file and password_command")
	case p.PasswordVariable != "":
		result.password = strings.TrimRight(os.Getenv(p.PasswordVariable), "\r\n") // as a secret made from a file ends
		if result.password == "" {
			return nil, errors.New("the variable that password_env names is not set")
		}
	case p.PasswordFile != "":
		result.read = func(context.Context) (string, error) { return readPasswordFile(p.PasswordFile) }
	case len(p.PasswordCommand) > 0:
		result.read = func(ctx context.Context) (string, error) { return p.run(ctx, p.PasswordCommand) }
	case p.Username == "":
		result = nil
	}
	return result, nil
}

var separators = regexp.MustCompile(`[-_.]+`)

func (p Private) checkPatterns() error {
	for _, pattern := range slices.Concat(p.Repositories, p.Packages) {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w", pattern, err)
		}
	}
	for _, pattern := range p.Repositories {
		if strings.Count(pattern, "/") != 1 {
			return fmt.Errorf("%q matches no repository; write OWNER/NAME, OWNER/* or */*", pattern)
		}
	}
	return nil
}
