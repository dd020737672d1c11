package syntax

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// chains gives, for each way of making a tree deep, a source with n links.
func chains(n int) map[string]string {
	links := func(link string) string { return strings.Repeat(link, n) }
	return map[string]string{
		"sums":           "a" + links("+a"),
		"powers":         "a" + links("**a"),
		"signs":          links("-") + "a",
		"nots":           links("not ") + "a",
		"attributes":     "a" + links(".a"),
		"calls":          "a" + links("()"),
		"subscripts":     "a" + links("[0]"),
		"conditionals":   links("a if a else ") + "a",
		"lambdas":        links("lambda: ") + "a",
		"defaults":       links("lambda a=") + "a" + links(": a"),
		"elifs":          "if a: a\n" + links("elif a: a\n"),
		"clauses":        "[a " + links("for a in a ") + "]",
		"dotted pattern": "match a:\n case a" + links(".a") + ": a",
		"subject":        "match a" + links(".a") + ":\n case a: a",
		"chains of sums": strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat("+a", n/100)+")", 100),
	}
}

func TestDepthLimit(t *testing.T) {
	for _, src := range chains(maxDepth - 200) {
		mustParse(t, src)
	}
	for name, src := range chains(maxDepth + 200) {
		if _, err := Parse("a.py", []byte(src)); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: got %v, want ErrLimit", name, err)
		}
	}
}

func TestWidthIsNotDepth(t *testing.T) {
	for _, item := range []string{"a.b(), ", "*a.b, ", "a.b or ", "a.b < ", "a.b; ", "a.b = ", "f'{a.b}' 'c' if d else e, "} {
		mustParse(t, strings.Repeat(item, 2*maxDepth)+"a")
	}
	mustParse(t, "f("+numbered("a%d=b.c, ", 2*maxDepth)+")")
}

func TestRefusesHugeSources(t *testing.T) {
	if _, err := Parse("a.py", []byte(strings.Repeat("[", 100_000))); err == nil || !strings.Contains(err.Error(), "too many nested") {
		t.Errorf("brackets: got %v", err)
	}
	if _, err := Parse("a.py", make([]byte, 100<<20)); !errors.Is(err, ErrLimit) {
		t.Errorf("a long line: got %v, want ErrLimit", err)
	}
}

func TestUnknownCharacterIsNoProofOfError(t *testing.T) {
	if _, err := Parse("a.py", []byte("a\U000d0000 = 1")); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v, want ErrLimit", err)
	}
}

func TestTokenLimit(t *testing.T) {
	for _, item := range []string{"1,", "#\n"} {
		if _, err := Parse("a.py", []byte(strings.Repeat(item, 15_000_000))); !errors.Is(err, ErrLimit) {
			t.Errorf("%q: got %v, want ErrLimit", item, err)
		}
	}
}

func TestDenseSourcesAreRefused(t *testing.T) {
	for want, src := range map[string]string{
		"statements":         strings.Repeat("a\n", maxStatements+1),
		"a file of its size": strings.Repeat("a,", freeTokens),
	} {
		if _, err := Parse("a.py", []byte(src)); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrLimit about %s", err, want)
		}
	}
}

func TestFieldsCannotMultiplyTheSource(t *testing.T) {
	src := strings.Repeat("f'a{", 140) + "'" + strings.Repeat("b", 2<<20) + "'" + strings.Repeat("=}'", 140)
	if _, err := Parse("a.py", []byte(src)); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v, want ErrLimit", err)
	}
}

// TestMemoryOfDenseTrees backs the figure that maxTokens states.
func TestMemoryOfDenseTrees(t *testing.T) {
	const bytesPerToken = 100
	for _, item := range []string{"a\n", "1,", "a,", "''\n", "{a:a},", "a<a,", "def a():a\n", "#\n", "f'{a}b'", "a()\n", "-a,"} {
		src := []byte(strings.Repeat(item, 50_000))
		var parser Parser
		before := liveHeap()
		module, err := parser.Parse("a.py", src)
		if err != nil {
			t.Fatal(err)
		}
		each := (liveHeap() - before) / (tokenLimit(module.Source) - parser.tokensLeft)
		runtime.KeepAlive(module)
		t.Logf("%q takes %d bytes a token", item, each)
		if each > bytesPerToken {
			t.Errorf("%q takes more than %d bytes a token", item, bytesPerToken)
		}
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestLargestProvidersFitTheLimits(t *testing.T) {
	releasetest.Full(t)
	var parser Parser
	var size, tokens int
	for name, src := range releases(t,
		"pulumi-datadog==5.17.0", "pulumi-azure-native==2.92.3", "pulumi-oci==5.5.0",
		"pulumi-aws==6.83.0", "pulumi-aws==7.51.0", "pulumi-gcp==10.0.0",
	) {
		if _, err := parser.Parse(name, src); err != nil {
			t.Fatal(err)
		}
		size, tokens = max(size, len(src)), max(tokens, tokenLimit(parser.src)-parser.tokensLeft)
	}
	t.Logf("the largest files have %d bytes and %d tokens", size, tokens)
	if 2*size > MaxSourceSize || 2*tokens > maxTokens {
		t.Error("that is more than half of a limit")
	}
}
