package index_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-pkgs/purl"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// userWith reads the settings of a made-up user. A key with a dot in it is a file
// under the folder that holds "home" and "etc", and any other is a variable.
func userWith(t *testing.T, settings map[string]string) index.UserSettings {
	t.Helper()
	root := t.TempDir()
	variables := map[string]string{"HOME": filepath.Join(root, "home")}
	for key, value := range settings {
		if !strings.Contains(key, ".") {
			variables[key] = strings.ReplaceAll(value, "ROOT", root)
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, key)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, key), []byte(value), 0o600))
	}
	return index.ReadUserSettings(func(name string) string { return variables[name] }, filepath.Join(root, "etc"))
}

// No index is contacted here.
func TestWhichIndexesTheUsersSettingsChoose(t *testing.T) {
	const at = "https://index.example/"
	public := purl.DefaultRegistry("pypi") + "/simple"
	for name, test := range map[string]struct {
		settings    map[string]string
		flag, named string
		want        string
	}{
		"none":       {want: "main public"},
		"a variable": {settings: map[string]string{"PIP_INDEX_URL": at + "a", "etc/pip.conf": "[global]\nindex-url = " + at + "b"}, want: "main a"},
		"the user's file over the system's": {
			settings: map[string]string{
				"etc/pip.conf":              "[global]\nindex-url = " + at + "a",
				"home/.config/pip/pip.conf": "\ufeff[global]\r\n; why\r\nIndex_URL: " + at + "b\r\nextra-index-url =\r\n  " + at + "c\r\n  " + public + "\r\n  /wheels\r\n",
			},
			want: "main b extra c extra public",
		},
		"[install] over [global]": {settings: map[string]string{"home/.pip/pip.conf": "[install]\nindex-url=" + at + "a\n[global]\nindex-url=" + at + "b"}, want: "main a"},
		"a chosen file":           {settings: map[string]string{"PIP_CONFIG_FILE": "ROOT/x.conf", "x.conf": "[global]\nindex-url=" + at + "a"}, want: "main a"},
		"no files":                {settings: map[string]string{"PIP_CONFIG_FILE": os.DevNull, "etc/pip.conf": "[global]\nindex-url=" + at + "a"}, want: "main public"},
		"uv": {
			settings: map[string]string{
				"UV_INDEX":                "acme=" + at + "a",
				"home/.config/uv/uv.toml": "index = [{url = '" + at + "b'}, {url = '" + at + "c', default = true}, {url = '" + at + "d', explicit = true}]",
			},
			want: "first a first b main c",
		},
		"the flag wins":              {settings: map[string]string{"PIP_INDEX_URL": at + "a", "UV_INDEX": at + "b", "etc/pip.conf": "?"}, flag: at + "c", want: "main c"},
		"the repository names one":   {settings: map[string]string{"UV_INDEX": at + "a " + at + "b"}, flag: at + "c", named: at + "b/", want: "main b"},
		"the repository's own":       {settings: map[string]string{"home/.netrc": "machine index.example login a password b"}, named: at + "b", want: "has not configured"},
		"a lock names the public":    {settings: map[string]string{"PIP_INDEX_URL": at + "a"}, named: public, want: "main a last public"},
		"a file with a mistake":      {settings: map[string]string{"etc/uv/uv.toml": "\nindex-url = "}, want: "uv.toml:2: it is not valid TOML; mend them, or pass --index-url"},
		"a folder as the main index": {settings: map[string]string{"PIP_INDEX_URL": "file:///wheels"}, want: "must be a URL"},
	} {
		set, err := index.NewSet(test.flag, nil, userWith(t, test.settings))
		must(t, err)
		main, err := set.Select("pulumi-demo", test.named, index.Repository{})
		if err != nil {
			if !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s: got %v", name, err)
			}
			continue
		}
		var got []string
		note := func(role string, indexes ...*index.Index) {
			for _, x := range indexes {
				if x != nil {
					got = append(got, role, strings.NewReplacer(at, "", public, "public").Replace(x.URL()))
				}
			}
		}
		users := set.UsersIndexes(test.named)
		note("first", users.First...)
		note("main", main)
		note("extra", users.Extra...)
		note("last", users.Last)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTheUsersLogins(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "p@ss" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		withPage(wheelName, nil)(w, r)
	})
	for name, test := range map[string]struct {
		settings map[string]string
		accepted bool
	}{
		".netrc":         {map[string]string{"home/.netrc": "# work\r\nmachine 127.0.0.1\r\n  login me\r\n  password p@ss\r\n"}, true},
		"NETRC":          {map[string]string{"NETRC": "ROOT/a.netrc", "a.netrc": "machine 127.0.0.1 login me password p@ss"}, true},
		"uv's variables": {map[string]string{"UV_INDEX_MY_INDEX_USERNAME": "me", "UV_INDEX_MY_INDEX_PASSWORD": "p@ss"}, true},
		"another host":   {map[string]string{"home/.netrc": "machine index.example login me password p@ss"}, false},
		"the default":    {map[string]string{"home/.netrc": "default login me password p@ss"}, false},
		"cut short":      {map[string]string{"home/.netrc": "machine"}, false},
	} {
		test.settings["UV_DEFAULT_INDEX"] = "my-index=" + address
		set, err := index.NewSet("", nil, userWith(t, test.settings))
		must(t, err)
		selected, err := set.Select("pulumi-demo", "", index.Repository{})
		if err != nil || selected.URL() != address {
			t.Fatalf("%s: the user's index was not chosen: %v", name, err)
		}
		if _, err := selected.Project(t.Context(), "pulumi-demo", false); (err == nil) != test.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
