package index

import (
	"errors"
	"fmt"
	"io"
	"net/url"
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
	PasswordVariable string   `yaml:"password_env"`
	Packages         []string `yaml:"packages"`
	// Aliases are what else repositories call the index. They are never contacted.
	Aliases  []string `yaml:"aliases"`
	Audience `yaml:",inline"`
}

// ReadPrivate reads the operator's file of private indexes.
func ReadPrivate(filename string) ([]Private, error) {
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
	return settings.Indexes, nil
}

// index uses the main index's credentials if it has the same address and none of its own.
func (p Private) index(main *Index) (*Index, error) {
	address, credentials, err := splitCredentials(p.URL)
	if err != nil {
		return nil, err
	}
	if p.Username != "" || p.PasswordVariable != "" {
		password := strings.TrimRight(os.Getenv(p.PasswordVariable), "\r\n") // as a secret made from a file ends
		if p.PasswordVariable != "" && password == "" {
			return nil, errors.New("the variable that password_env names is not set")
		}
		credentials = url.UserPassword(p.Username, password)
	}
	if err := p.checkPatterns(); err != nil {
		return nil, err
	}
	x := &Index{address: address, client: newClient(address, credentials), audience: &p.Audience}
	if credentials == nil && x.URL() == main.URL() {
		x.client = main.client
	}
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
