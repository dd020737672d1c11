package syntax

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

func TestAgreesWithCPythonOnMutations(t *testing.T) {
	o := newOracle(t)
	o.checkMutations(1, 10_000, validSources(t))
	o.checkMutations(2, 3_000, statements(t, sample(standardLibrary(t), 12), releases(t, "pulumi-eks==4.2.0")))
}

func TestAgreesWithCPythonOnManyMutations(t *testing.T) {
	releasetest.Full(t)
	o := newOracle(t)
	o.checkMutations(3, 200_000, validSources(t))
	o.checkMutations(4, 40_000, statements(t, standardLibrary(t)))
	o.checkMutations(5, 10_000, statements(t, releases(t, publishedUpgrades...)))
}

func (o *oracle) checkMutations(seed uint64, count int, originals []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		o.check(fmt.Sprintf("mutation %d of seed %d", i, seed), []byte(mutate(random, originals)))
	}
}

// statements cuts files into their shorter top-level statements, which are quick to compile.
func statements(t *testing.T, corpora ...corpus) (found []string) {
	var parser Parser
	for _, files := range corpora {
		for name, src := range files {
			module, err := parser.Parse(name, src)
			if err != nil {
				t.Fatal(err)
			}
			for _, stmt := range module.Body {
				if text := module.Text(stmt); 60 < len(text) && len(text) < 1500 {
					found = append(found, text+"\n")
				}
			}
		}
	}
	return found
}

// piecePattern splits source without our lexer, so that mutations also fall inside strings and comments.
var piecePattern = regexp.MustCompile(`(?s)\w+|\n *|.`)

var insertions = slices.Concat(spellings[tokLParen:], []string{
	"match", "case", "type", "lazy", "_", "a", "__debug__", "é", "ａ", "€", "\xff", "\x00", "\ufeff",
	"0", "1", "1.", "1j", "0x", "e", "+=", "'", `"`, `'''`, `"""`, `f"`, `t'`, `b"`, "r", "!r", "{{", "}}", `\`, `\N{`, `\x`, `\u`,
	"#", " ", "  ", "\t", "\f", "\r", "\r\n", "\n", "\n ", "\n    ", "\n\t", "\\\n", "(yield)", "(a := 1)", "await ", "global a\n",
})

// mutate makes one to three small changes to one of the originals.
func mutate(random *rand.Rand, originals []string) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	pieces := piecePattern.FindAllString(pick(originals)+"\n", -1)
	for range 1 + random.IntN(5)/3 + random.IntN(8)/7 {
		i, j := random.IntN(len(pieces)), random.IntN(len(pieces))
		end := min(len(pieces), i+1+random.IntN(8))
		switch random.IntN(9) {
		case 0:
			pieces[i] = ""
		case 1:
			clear(pieces[i:end])
		case 2:
			pieces[i] = pick(insertions)
		case 3:
			pieces[i] += pick(insertions)
		case 4:
			pieces[i] += " " + pick(insertions) + " "
		case 5:
			pieces[i], pieces[j] = pieces[j], pieces[i]
		case 6:
			pieces[j] += strings.Join(pieces[i:end], "")
		case 7:
			pieces[i] = pieces[j]
		case 8:
			pieces[i], pieces[end-1] = "("+pieces[i], pieces[end-1]+")"
		}
	}
	return strings.Join(pieces, "")
}
