// Package index talks to package indexes through the Simple API. It is the
// analyzer's only network code.
package index

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/purl"
	"github.com/hashicorp/go-retryablehttp"
)

// Index is one package index that the operator has configured.
type Index struct {
	// address holds no user or password, but its path may hold a token.
	address  *url.URL
	client   *retryablehttp.Client
	hasLogin bool
	// audience is nil for an index that serves everybody.
	audience *Audience
	// ownerOnly closes the index to strangers. It is set where the operator has
	// named no audience, so that opening the App to all does not open the index.
	ownerOnly bool
	// packages are patterns for the names that this index serves when a
	// repository names no index.
	packages []string
	// aliases are what else repositories call this index, each in canonical form.
	aliases []string
}

// URL returns the index's address, which is for comparing and never for showing.
func (x *Index) URL() string { return x.address.String() }

// id names the index in reports and links.
func (x *Index) id() string {
	digest := sha256.Sum256([]byte(x.URL()))
	return hex.EncodeToString(digest[:6])
}

// Audience is the repositories that a private index serves.
type Audience struct {
	// Repositories are patterns such as "acme/infra" or "acme/*".
	Repositories []string `yaml:"repositories"`
	// Public admits those of them that are public. Anyone who can open a pull
	// request there can then read the index's packages.
	Public bool `yaml:"public_repositories"`
}

// Repository is the repository for which a package is looked up. The zero
// value is the operator's own command line, which every index serves.
type Repository struct {
	FullName string
	Private  bool
	// Stranger says that the repository belongs to another account than the App does.
	Stranger bool
}

func (x *Index) serves(repository Repository) bool {
	if x.audience == nil || repository.FullName == "" {
		return true
	}
	if x.ownerOnly && repository.Stranger {
		return false
	}
	return (repository.Private || x.audience.Public) && matchesAny(x.audience.Repositories, repository.FullName)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // checked when configured
		return matched
	})
}

// Set is every index that may be contacted.
type Set struct {
	// main stands for the public index, which it may mirror.
	// It is listed once for each audience that it has.
	main    []*Index
	private []*Index
	users   UsersIndexes
	// mainErr says why the user's settings leave it unknown which the main index is.
	mainErr error
}

// NewSet configures the main index and any private ones. If mainURL is empty, the
// main index is the one that the user's settings name, or else the public one.
func NewSet(mainURL string, private []Private, user UserSettings) (*Set, error) {
	set := &Set{}
	mainURL = strings.TrimSpace(mainURL)
	main, err := newIndex(cmp.Or(mainURL, purl.DefaultRegistry("pypi")+"/simple"), user)
	if err != nil {
		return nil, err
	}
	if mainURL == "" && len(user.mains) > 0 {
		if chosen, err := newIndex(user.mains[0], user); err != nil {
			set.mainErr = err
		} else if chosen.URL() != main.URL() {
			main, set.users.Last = chosen, main
		}
	}
	if main.hasLogin {
		// What needs a password must not be shown to whoever forks a public repository.
		main.audience, main.ownerOnly = &Audience{Repositories: []string{"*/*"}}, true
	}
	for number, settings := range private {
		x, err := settings.index(main, user)
		if err != nil {
			return nil, fmt.Errorf("private index %d: %w", number+1, err)
		}
		set.private = append(set.private, x)
		if x.URL() == main.URL() {
			set.main = append(set.main, x)
		}
	}
	if len(set.main) == 0 {
		set.main = []*Index{main}
	}
	set.addUsersIndexes(user, mainURL == "")
	return set, nil
}

// newIndex takes the login from the address, or else from the user's .netrc.
func newIndex(raw string, user UserSettings) (*Index, error) {
	address, credentials, err := splitCredentials(raw)
	if err != nil {
		return nil, err
	}
	credentials = cmp.Or(credentials, user.loginFor(address))
	return &Index{address: address, client: newClient(address, fixedLogin(credentials)), hasLogin: credentials != nil}, nil
}

// splitCredentials parses an index's address into one canonical form. Its
// errors never quote the address, which may hold a password.
func splitCredentials(raw string) (*url.URL, *url.Userinfo, error) {
	address, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || address.Hostname() == "" || defaultPorts[address.Scheme] == "" {
		return nil, nil, errors.New("an index's address must be a URL such as https://index.example/simple")
	}
	return &url.URL{
		Scheme: address.Scheme, Host: canonicalHost(address), Path: strings.TrimRight(address.Path, "/"),
		RawPath: strings.TrimRight(address.RawPath, "/"),
	}, address.User, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func canonicalHost(address *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(address.Host), ":"+defaultPorts[address.Scheme])
}

// Identify returns one spelling for each index, so that two addresses can be
// compared. The public index, and the main index that stands for it, are "".
func (s *Set) Identify(named string) string {
	named = canonical(named)
	if at := slices.IndexFunc(s.private, func(x *Index) bool { return slices.Contains(x.aliases, named) }); at >= 0 {
		named = s.private[at].URL()
	}
	if named == s.main[0].URL() || isPublic(named) {
		return ""
	}
	return named
}

// canonical leaves alone what is no address, such as a variable.
func canonical(named string) string {
	if address, _, err := splitCredentials(named); err == nil {
		return address.String()
	}
	return strings.TrimRight(named, "/")
}

// isPublic leaves out the public index's test instance, which is a subdomain
// that anyone can publish any name to.
func isPublic(named string) bool {
	address, _, err := splitCredentials(named)
	return err == nil && purl.IsDefaultRegistry("pypi", "https://"+address.Host) && !strings.HasPrefix(address.Host, "test.")
}

// Select returns the index for a package. named is the index that the
// repository gives for it, if any. It is only ever matched against the
// configured indexes, never contacted on the repository's word.
func (s *Set) Select(name, named string, repository Repository) (*Index, error) {
	identity, candidates := s.Identify(named), s.main
	if identity != "" {
		candidates = s.privateWhere(func(x *Index) bool { return x.URL() == identity })
	} else if servingByName := s.privateWhere(func(x *Index) bool { return matchesAny(x.packages, name) }); named == "" && len(servingByName) > 0 {
		candidates = servingByName
	} else if s.mainErr != nil {
		return nil, fmt.Errorf("your pip or uv settings cannot be followed: %w; mend them, or pass --index-url", s.mainErr)
	}
	if at := slices.IndexFunc(candidates, func(x *Index) bool { return x.serves(repository) }); at >= 0 {
		return candidates[at], nil
	}
	if identity != "" {
		// One message whether it is unknown or closed, so that it does not reveal which indexes exist.
		return nil, notConfigured{fmt.Errorf("%s comes from %s, an index that wheelwatch's operator has not configured for this repository; "+
			"the operator can list it in the file of private indexes", name, canonical(named))}
	}
	return nil, notConfigured{fmt.Errorf("%s is served by a private index that wheelwatch's operator has not opened to this repository; "+
		"the operator can list it, with `repositories`, in the file of private indexes", name)}
}

// ErrNotConfigured matches Select's errors.
var ErrNotConfigured = errors.New("the index is not configured")

type notConfigured struct{ error }

func (notConfigured) Is(target error) bool { return target == ErrNotConfigured }

func (s *Set) privateWhere(wanted func(*Index) bool) []*Index {
	return slices.DeleteFunc(slices.Clone(s.private), func(x *Index) bool { return !wanted(x) })
}

// Named returns the configured index that has a File's IndexID.
func (s *Set) Named(id string) (*Index, error) {
	for _, x := range slices.Concat(s.main, s.private) {
		if x.id() == id {
			return x, nil
		}
	}
	return nil, errors.New("the index that served this release is no longer configured")
}
