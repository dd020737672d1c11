package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
)

// terraformNames is the bridge's own table from Terraform's names to Pulumi's
// tokens. It is empty for a provider that publishes none.
type terraformNames struct{ resources, dataSources map[string][]string }

// bridgeMetadata has the table in one of two forms. Renames is the older, and goes by token.
type bridgeMetadata struct {
	Aliases struct{ Resources, DataSources map[string]tokenHistory } `json:"auto-aliasing"`
	Renames struct{ Resources, Functions map[string]string }
}

type tokenHistory struct {
	Current string
	Past    []struct{ Name string }
}

func tokensByName(aliases map[string]tokenHistory, renames map[string]string) map[string][]string {
	tokens := map[string][]string{}
	for name, history := range aliases {
		tokens[name] = []string{history.Current}
		for _, past := range history.Past {
			tokens[name] = append(tokens[name], past.Name)
		}
	}
	for token, name := range renames {
		tokens[name] = append(tokens[name], token)
	}
	return tokens
}

var packageName = lazyPattern(`^[a-zA-Z][\w-]{0,60}$`)

// packageOf returns "gcp" for gcp:projects/service:Service, and for pulumi:providers:gcp.
func packageOf(token string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, "pulumi:providers:"), ":")
	return name
}

func (c *client) terraformNames(ctx context.Context, provider pin, name string) (terraformNames, error) {
	if !packageName().MatchString(name) {
		return terraformNames{}, nil
	}
	data, err := c.file(ctx, provider, "provider/cmd/pulumi-resource-"+name+"/bridge-metadata.json")
	if errors.Is(err, errNotFound) {
		return terraformNames{}, nil
	} else if err != nil {
		return terraformNames{}, err
	}
	var metadata bridgeMetadata
	if json.Unmarshal(data, &metadata) != nil {
		return terraformNames{}, fmt.Errorf("the bridge-metadata.json of %s is malformed", provider.repository)
	}
	return terraformNames{
		resources:   tokensByName(metadata.Aliases.Resources, metadata.Renames.Resources),
		dataSources: tokensByName(metadata.Aliases.DataSources, metadata.Renames.Functions),
	}, nil
}

// mention is a name in Terraform's spelling that a note is about.
type mention struct {
	name string
	// Both are false where the note does not say which it means.
	isResource, isDataSource bool
}

var (
	terraformName = lazyPattern("(?i:(use|using|favou?r of|replaced by|to the new) (?:the )?)?`?\\b((?:resource|data-?source|d|r)/)?([a-z][a-z0-9]*(?:_[a-z0-9]+)+)(` data ?sources?(?: and)?)?")
	// subjectPrefix is "resource/aws_eip: " or "Data Source: `azurerm_image` - ".
	subjectPrefix   = lazyPattern("^(?i:(?:data[ -]?source|resource)s?:? )?(?:`?(?:[a-z-]+/)?[a-z0-9]+_\\w+`?(?:,? and |, ?)?)+(?::| -) ")
	saysDataSource  = lazyPattern(`(?i)\bdata[ -]?sources?\b`)
	saysResourceToo = lazyPattern(`(?i)\bresources?\b`)
)

// mentionsIn lists what a note is about. Attributes come along, and match nothing.
// A note that starts with its subject is about that alone, and none is about
// what it recommends instead.
func mentionsIn(text string) []mention {
	if subject := subjectPrefix().FindString(text); subject != "" {
		text = subject
	}
	isDataSource := saysDataSource().MatchString(text)
	isResource := isDataSource && saysResourceToo().MatchString(text)
	var mentions []mention
	for _, parts := range terraformName().FindAllStringSubmatch(text, -1) {
		switch recommends, kind, name := parts[1] != "", parts[2], parts[3]; {
		case recommends:
		case parts[4] != "" && !strings.HasSuffix(parts[4], " and"): // "`google_x` datasource"
			mentions = append(mentions, mention{name, false, true})
		case kind != "":
			mentions = append(mentions, mention{name, kind[0] == 'r', kind[0] == 'd'})
		default:
			mentions = append(mentions, mention{name, isResource, isDataSource})
		}
	}
	return mentions
}

// keysOf returns the keys of a usedIndex under which a mention in source's notes may be found.
func (n terraformNames) keysOf(m mention, source repository) []string {
	resources, dataSources := n.resources[m.name], n.dataSources[m.name]
	if !m.isResource && !m.isDataSource {
		m.isDataSource = len(dataSources) > 0 && len(resources) == 0
		m.isResource = !m.isDataSource
	}
	// Where the table is silent, spelling is the evidence: aws_s3_bucket is
	// s3.Bucket. The prefix keeps the attribute root_domain from being Domain.
	prefix, unprefixed, _ := strings.Cut(m.name, "_")
	if isUnlisted := len(resources)+len(dataSources) == 0; isUnlisted && strings.Contains(source.name+"-", "-"+prefix+"-") {
		resources, dataSources = []string{spellingKey(unprefixed, false)}, []string{spellingKey(unprefixed, true)}
	}
	var keys []string
	if m.isResource {
		keys = append(keys, resources...)
	}
	if m.isDataSource {
		keys = append(keys, dataSources...)
	}
	return keys
}

func spellingKey(name string, isFunction bool) string {
	return fmt.Sprint("spelled ", isFunction, " ", strings.ReplaceAll(codegen.Fold(name), ".", ""))
}
