package settings

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

const (
	maxItems      = 1000
	maxItemLength = 300
	maxMistakes   = 20
)

// Parse reads a settings file, given the IDs of all rules. If it has mistakes,
// they are returned with the default settings.
func Parse(data []byte, rules []report.RuleID) (Settings, []report.Problem) {
	var p parser
	root, err := document.YAML(document.Decode(data))
	if mistake, failed := errors.AsType[*document.Error](err); failed {
		p.failSyntax(mistake)
		return Default(), p.mistakes
	}
	var s Settings
	p.table(root, "the file", fields{
		"packages": p.section(fields{
			"add":    func(v *document.Value) { s.addedPackages = list(&p, v, packagePattern) },
			"ignore": func(v *document.Value) { s.ignoredPackages = list(&p, v, packagePattern) },
		}),
		"rules": p.section(fields{
			"ignore": func(v *document.Value) { s.ignoredRules = list(&p, v, oneOf("rule", rules)) },
		}),
		"symbols": p.section(fields{
			"ignore": func(v *document.Value) { s.ignoredSymbols = list(&p, v, parseSymbolPattern) },
		}),
		"paths": p.section(fields{
			"ignore": func(v *document.Value) { s.ignoredPaths = list(&p, v, pathPattern) },
		}),
		"fail-on": func(v *document.Value) { s.failOn = list(&p, v, oneOf("verdict", report.Verdicts)) },
		"comment": func(v *document.Value) {
			if !v.Is(document.Null) {
				s.comment, _ = item(&p, v, oneOf("value", []occasion{always, onFindings, onHits, never}))
			}
		},
	})
	if p.mistakes != nil {
		return Default(), p.mistakes
	}
	return s, nil
}

type parser struct{ mistakes []report.Problem }

// fields holds the reader of each key of a table.
type fields map[string]func(*document.Value)

func (p *parser) fail(line int, format string, args ...any) {
	if len(p.mistakes) < maxMistakes {
		p.mistakes = append(p.mistakes, report.Problem{Path: Path, Line: line, Message: fmt.Sprintf(format, args...)})
	}
}

func (p *parser) failSyntax(mistake *document.Error) {
	if mistake.Detail == "" {
		p.fail(mistake.Line, "%s", mistake.Message)
	} else {
		p.fail(mistake.Line, "%s: %.200s", mistake.Message, mistake.Detail)
	}
}

func (p *parser) section(readers fields) func(*document.Value) {
	return func(value *document.Value) { p.table(value, value.Key, readers) }
}

func (p *parser) table(value *document.Value, what string, readers fields) {
	keys := slices.Sorted(maps.Keys(readers))
	if !value.Is(document.Table) && !value.Is(document.Null) {
		p.fail(value.Line, "%s must hold keys: %s", what, strings.Join(keys, ", "))
	}
	seen := map[string]bool{}
	for _, member := range value.Members() {
		if len(p.mistakes) == maxMistakes {
			return
		}
		switch key, err := oneOf("key", keys)(member.Key); {
		case err != nil:
			p.fail(member.Line, "%v", err)
		case seen[key]:
			p.fail(member.Line, "a key is given twice: %q", key)
		default:
			seen[key] = true
			readers[key](member)
		}
	}
}

// list reads a list, or a single item. It returns nil only for a key with no value.
func list[T any](p *parser, value *document.Value, parse func(string) (T, error)) []T {
	if value.Is(document.Null) {
		return nil
	}
	if len(value.Items()) > maxItems {
		p.fail(value.Line, "%s has more than %d items", value.Key, maxItems)
		return nil
	}
	items := []T{}
	for _, member := range value.Items() {
		if parsed, ok := item(p, member, parse); ok {
			items = append(items, parsed)
		}
	}
	return items
}

func item[T any](p *parser, value *document.Value, parse func(string) (T, error)) (parsed T, ok bool) {
	text := strings.TrimSpace(value.Text())
	switch {
	case value.Is(document.Table):
		p.fail(value.Line, "text is expected here, not a key and a value; put quotes around text that holds \": \"")
	case text == "" || len(text) > maxItemLength:
		p.fail(value.Line, "one piece of text is expected here, of at most %d characters", maxItemLength)
	default:
		parsed, err := parse(text)
		if err != nil {
			p.fail(value.Line, "%v", err)
		}
		return parsed, err == nil
	}
	return parsed, false
}

// oneOf accepts any letter case, and "_" or a space for "-".
func oneOf[T ~string](what string, choices []T) func(string) (T, error) {
	return func(text string) (T, error) {
		normal := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(text)))
		if slices.Contains(choices, T(normal)) {
			return T(normal), nil
		}
		return "", fmt.Errorf("unknown %s %.80q; %s", what, text, suggestChoice(normal, choices))
	}
}

var packageName = regexp.MustCompile(`^[A-Za-z0-9*]([A-Za-z0-9*._-]*[A-Za-z0-9*])?$`)

func packagePattern(text string) (string, error) {
	if !packageName.MatchString(text) {
		return "", fmt.Errorf(`%q is not a package's name, such as "pulumi-aws" or "acme-*"`, text)
	}
	parts := strings.Split(text, "*")
	for i, part := range parts {
		parts[i] = manifest.Normalize(part)
	}
	return strings.Join(parts, "*"), nil
}

// parseSymbolPattern reads "symbol" or "package:symbol". A symbol may hold a colon too.
func parseSymbolPattern(text string) (symbolPattern, error) {
	name, symbol, qualified := strings.Cut(text, ":")
	if !qualified {
		return symbolPattern{packages: "*", symbols: text}, nil
	}
	packages, err := packagePattern(strings.TrimSpace(name))
	if symbol = strings.TrimSpace(symbol); err == nil && symbol == "" {
		err = fmt.Errorf("%q names no symbol after its colon", text)
	}
	return symbolPattern{packages: packages, symbols: symbol}, err
}

func pathPattern(text string) (string, error) {
	pattern := path.Clean(strings.TrimLeft(strings.ReplaceAll(text, `\`, "/"), "/"))
	switch {
	case pattern == ".":
		return "**", nil
	case pattern == ".." || strings.HasPrefix(pattern, "../"):
		return "", fmt.Errorf("%q is outside the repository; paths start at its root", text)
	case strings.HasPrefix(pattern, "!"):
		return "", fmt.Errorf(`%q: "!" has no meaning here; list only what to ignore`, text)
	// Each pair of braces doubles the work of a match.
	case !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > 2:
		return "", fmt.Errorf(`%q is not a path pattern, such as "examples" or "**/tests"`, text)
	}
	return pattern, nil
}
