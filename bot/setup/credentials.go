package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// CredentialsFile is the name of the credentials in the data folder.
const CredentialsFile = "credentials.json"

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
	path := filepath.Join(dataDir, CredentialsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return Credentials{}, err
	}
	var credentials Credentials
	if err := json.Unmarshal(data, &credentials); err != nil {
		return Credentials{}, fmt.Errorf("%s: %w", path, err)
	}
	return credentials, nil
}
