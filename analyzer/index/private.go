package index

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"slices"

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
	Audience         `yaml:",inline"`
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

func (p Private) index() (*Index, error) {
	address, credentials, err := splitCredentials(p.URL)
	if err != nil {
		return nil, err
	}
	if p.Username != "" || p.PasswordVariable != "" {
		password := os.Getenv(p.PasswordVariable)
		if p.PasswordVariable != "" && password == "" {
			return nil, errors.New("the variable that password_env names is not set")
		}
		credentials = url.UserPassword(p.Username, password)
	}
	for _, pattern := range slices.Concat(p.Repositories, p.Packages) {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return &Index{address: address, client: newClient(address, credentials), audience: &p.Audience, packages: p.Packages}, nil
}
