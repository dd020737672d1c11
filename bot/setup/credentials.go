package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// credentialsFile is the name of the credentials in the data folder.
const credentialsFile = "credentials.json"

// Credentials are what `serve` needs to act as the App.
type Credentials struct {
	AppID int64 `json:"app_id"`
	// APIURL is the API of the GitHub that the App is registered on.
	APIURL        string `json:"github_api_url"`
	WebhookSecret string `json:"webhook_secret"`
	PrivateKey    string `json:"private_key"`
	// PublicURL is where GitHub was told to find the server.
	PublicURL string `json:"public_url"`
}

// Load reads the credentials that Run saved in dataDir. If there are none, the
// error is fs.ErrNotExist.
func Load(dataDir string) (Credentials, error) {
	path := filepath.Join(dataDir, credentialsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return Credentials{}, err
	}
	var credentials Credentials
	text := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(text).Decode(&credentials); err != nil {
		return Credentials{}, fmt.Errorf("%s: %w", path, err)
	}
	return credentials, nil
}

// store is where credentials are about to be saved. It is opened before the App
// is created, because GitHub hands out the private key only once.
type store struct {
	path    string
	replace bool
	draft   *os.File
}

func openStore(dataDir string, replace bool) (*store, error) {
	path := filepath.Join(dataDir, credentialsFile)
	if _, err := os.Lstat(path); err == nil && !replace {
		return nil, fmt.Errorf("%s already holds an App's credentials; run `wheelwatch serve`, or pass --replace to create another App", path)
	}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(dataDir, credentialsFile+".new-*") // mode 0600
	if err != nil {
		return nil, err
	}
	return &store{path: path, replace: replace, draft: draft}, nil
}

// save returns where it moved earlier credentials to, if there were any.
func (s *store) save(credentials Credentials) (backup string, err error) {
	encoder := json.NewEncoder(s.draft)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(credentials), s.draft.Sync(), s.draft.Close()); err != nil {
		return "", fmt.Errorf("%w; generate a private key and a webhook secret on the App's settings page", err)
	}
	if _, err := os.Lstat(s.path); err == nil {
		if !s.replace {
			return "", fmt.Errorf("%s appeared in the meantime; the new credentials are in %s", s.path, s.draft.Name())
		}
		backup = strings.Replace(s.draft.Name(), credentialsFile+".new-", credentialsFile+".old-", 1)
		if err := os.Rename(s.path, backup); err != nil {
			return "", fmt.Errorf("%w; the new credentials are in %s", err, s.draft.Name())
		}
	}
	return backup, os.Rename(s.draft.Name(), s.path)
}

// close removes the draft, unless save has written to it.
func (s *store) close() {
	if s.draft.Close() == nil {
		_ = os.Remove(s.draft.Name()) // an empty file does no harm
	}
}
