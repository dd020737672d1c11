package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgentry/go-netrc/netrc"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// UserSettings are the indexes and logins that a person has given pip and uv. On
// the command line that person is the operator. The zero value holds none.
type UserSettings struct {
	// mains replace the public index. The first applies.
	mains []string
	// first are asked before the main index, and extra along with it. Those that
	// are explicit serve only a repository that names them.
	first, extra, explicit []string
	logins                 *netrc.Netrc
	// err is about a file that could not be read.
	err error
}

// ReadUserSettings reads the variables, and then the files in the user's folders and
// under systemFolder, which is /etc on Unix. It reads no file of a repository.
func ReadUserSettings(getenv func(string) string, systemFolder string) UserSettings {
	r := userReader{getenv: getenv, systemFolder: systemFolder, home: cmp.Or(getenv("HOME"), getenv("USERPROFILE"))}
	r.configFolder = cmp.Or(getenv("XDG_CONFIG_HOME"), getenv("APPDATA"), under(r.home, ".config"))

	for _, index := range strings.Fields(cmp.Or(getenv("UV_DEFAULT_INDEX"), getenv("UV_INDEX_URL"))) {
		r.mains = append(r.mains, r.namedUVIndex(index))
	}
	for _, index := range strings.Fields(getenv("UV_INDEX") + " " + getenv("UV_EXTRA_INDEX_URL")) {
		r.first = append(r.first, r.namedUVIndex(index))
	}
	r.mains = append(r.mains, strings.Fields(getenv("PIP_INDEX_URL"))...)
	r.readUVFiles()
	r.readPipFiles()

	// As with pip, a .netrc that cannot be read gives no login.
	if text, err := os.ReadFile(cmp.Or(getenv("NETRC"), under(r.home, ".netrc"))); err == nil {
		r.logins, _ = netrc.Parse(bytes.NewReader(document.Decode(text)))
	}
	return r.UserSettings
}

type userReader struct {
	UserSettings
	getenv                           func(string) string
	home, configFolder, systemFolder string
}

// under returns "" for an unknown folder, since a relative path would lead into the repository.
func under(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, filepath.Join(names...))
}

// read returns nothing for a file that is not there.
func (r *userReader) read(filename string) []byte {
	text, err := os.ReadFile(filename)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.err = cmp.Or(r.err, err)
	}
	return document.Decode(text)
}

func (r *userReader) noteMistake(filename string, err error) {
	if mistake, ok := errors.AsType[*document.Error](err); ok && r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", filename, mistake.Line, mistake.Message)
	}
}

func (r *userReader) readUVFiles() {
	filenames := []string{under(r.configFolder, "uv", "uv.toml"), under(r.systemFolder, "uv", "uv.toml")}
	if chosen := r.getenv("UV_CONFIG_FILE"); chosen != "" {
		filenames = []string{chosen}
	} else if slices.Contains([]string{"1", "true"}, strings.ToLower(r.getenv("UV_NO_CONFIG"))) {
		return
	}
	for _, filename := range filenames {
		root, err := document.TOML(r.read(filename))
		r.noteMistake(filename, err)
		for _, index := range root.Get("index").Items() {
			switch address := r.withUVLogin(index.Get("name").Text(), index.Get("url").Text()); {
			case index.Get("explicit").IsTrue():
				r.explicit = append(r.explicit, address)
			case index.Get("default").IsTrue():
				r.mains = append(r.mains, address)
			default:
				r.first = append(r.first, address)
			}
		}
		for _, options := range []*document.Value{root, root.Get("pip")} {
			r.mains = append(r.mains, strings.Fields(options.Get("index-url").Text())...)
			for _, extra := range options.Get("extra-index-url").Items() {
				r.first = append(r.first, extra.Text())
			}
		}
	}
}

// namedUVIndex reads an address, or "name=address".
func (r *userReader) namedUVIndex(text string) string {
	if name, address, isNamed := strings.Cut(text, "="); isNamed && !strings.Contains(name, "/") {
		return r.withUVLogin(name, address)
	}
	return text
}

// withUVLogin adds the login that UV_INDEX_ACME_USERNAME and …_PASSWORD give the index "acme".
func (r *userReader) withUVLogin(name, address string) string {
	prefix := "UV_INDEX_" + separators.ReplaceAllString(strings.ToUpper(name), "_")
	username, password := r.getenv(prefix+"_USERNAME"), r.getenv(prefix+"_PASSWORD")
	parsed, err := url.Parse(address)
	if err != nil || username+password == "" {
		return address
	}
	parsed.User = url.UserPassword(username, password)
	return parsed.String()
}

// readPipFiles follows pip: a later file replaces an earlier one's value, [install]
// replaces [global], and a variable replaces them all.
func (r *userReader) readPipFiles() {
	chosen := r.getenv("PIP_CONFIG_FILE")
	if chosen == os.DevNull {
		r.extra = strings.Fields(r.getenv("PIP_EXTRA_INDEX_URL"))
		return
	}
	filenames := []string{under(r.systemFolder, "xdg", "pip", "pip.conf"), under(r.systemFolder, "pip.conf")}
	if _, err := os.Stat(chosen); err != nil {
		filenames = append(filenames,
			under(r.home, ".pip", "pip.conf"), under(r.home, "Library", "Application Support", "pip", "pip.conf"),
			under(r.configFolder, "pip", "pip.conf"), under(r.configFolder, "pip", "pip.ini"))
	}
	type setting struct{ section, key string }
	values := map[setting]string{}
	for _, filename := range append(filenames, chosen) {
		options, err := document.INI(r.read(filename))
		r.noteMistake(filename, err)
		for _, option := range options {
			var value strings.Builder
			for _, line := range option.Lines {
				value.WriteString(line.Text + " ")
			}
			values[setting{option.Section, strings.ReplaceAll(strings.ToLower(option.Key), "_", "-")}] = value.String()
		}
	}
	valueOf := func(key string) string {
		return cmp.Or(values[setting{"install", key}], values[setting{"global", key}])
	}
	r.mains = append(r.mains, strings.Fields(valueOf("index-url"))...)
	r.extra = strings.Fields(cmp.Or(r.getenv("PIP_EXTRA_INDEX_URL"), valueOf("extra-index-url")))
}

// loginFor returns the login that .netrc has for a host, or nil. Its "default"
// entry is not used, since that would go to every index.
func (u UserSettings) loginFor(address *url.URL) *url.Userinfo {
	if u.logins == nil {
		return nil
	}
	for _, host := range []string{address.Host, address.Hostname()} {
		if machine := u.logins.FindMachine(host); machine != nil && !machine.IsDefault() {
			return url.UserPassword(machine.Login, machine.Password)
		}
	}
	return nil
}

// UsersIndexes are what the user's own settings add to the main index.
type UsersIndexes struct {
	// First are asked in order before the main index, and the first that has a package serves it.
	First []*Index
	// Extra are pooled with the main index.
	Extra []*Index
	// Last is asked if none of the others has the package. It may be nil.
	Last *Index
}

// UsersIndexes returns the indexes to ask beside the one that a repository names.
func (s *Set) UsersIndexes(named string) UsersIndexes {
	switch {
	case named == "":
		return UsersIndexes{First: s.users.First, Extra: s.users.Extra}
	case isPublic(named):
		// The user's main index need not mirror the public one, which a lock asks for by name.
		return UsersIndexes{Last: s.users.Last}
	}
	return UsersIndexes{}
}

// addUsersIndexes configures every index of the user's, so that a repository may
// name it. If they are to be searched, it also notes how.
func (s *Set) addUsersIndexes(user UserSettings, searched bool) {
	configure := func(addresses []string, mustBeAsked bool) (indexes []*Index) {
		for _, raw := range addresses {
			x, err := newIndex(raw, user)
			if err != nil {
				// A folder of wheels cannot be asked. That matters only where it would win.
				if mustBeAsked && searched {
					s.mainErr = cmp.Or(s.mainErr, err)
				}
				continue
			}
			// The file of private indexes comes first, and so keeps its say on the login.
			if same := s.privateWhere(func(other *Index) bool { return other.URL() == x.URL() }); len(same) > 0 {
				x = same[0]
			} else {
				s.private = append(s.private, x)
			}
			indexes = append(indexes, x)
		}
		return indexes
	}
	first, extra := configure(user.first, true), configure(user.extra, false)
	configure(slices.Concat(user.mains, user.explicit), false)
	if searched {
		s.users.First, s.users.Extra = first, extra
		s.mainErr = cmp.Or(s.mainErr, user.err)
	}
}
