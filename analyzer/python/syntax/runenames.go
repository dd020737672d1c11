package syntax

import (
	"bufio"
	"compress/gzip"
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

//go:generate python3.15 runenames.py runenames.txt.gz

// runeNamesFile has the names that \N{...} accepts. x/text's runenames will not
// serve: it has neither the aliases, such as LINE FEED, nor a search by name.
//
//go:embed runenames.txt.gz
var runeNamesFile string

// nameTable holds the names of characters.
type nameTable struct {
	names  map[string]rune
	series []nameSeries
}

// nameSeries is a range of characters that are named by a prefix and their code.
type nameSeries struct {
	prefix      string
	first, last rune
}

var runeNames = sync.OnceValue(func() nameTable {
	file, err := gzip.NewReader(strings.NewReader(runeNamesFile))
	if err != nil {
		panic(err) // the file is part of the program
	}
	table := nameTable{names: map[string]rune{}}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		codes, name, _ := strings.Cut(lines.Text(), " ")
		if first, last, isSeries := strings.Cut(codes, ".."); isSeries {
			table.series = append(table.series, nameSeries{name, parseCode(first), parseCode(last)})
		} else {
			table.names[name] = parseCode(first)
		}
	}
	return table
})

func parseCode(hex string) rune {
	code, err := strconv.ParseInt(hex, 16, 32)
	if err != nil {
		return badRune
	}
	return rune(code)
}

// runeNamed returns the character with a name, in any letter case, or badRune.
func runeNamed(name string) rune {
	if !allASCII(name) {
		return badRune
	}
	name = strings.ToUpper(name)
	table := runeNames()
	if r, ok := table.names[name]; ok {
		return r
	}
	r := parseCode(name[strings.LastIndexByte(name, '-')+1:])
	for _, series := range table.series {
		if series.first <= r && r <= series.last && name == fmt.Sprintf("%s%04X", series.prefix, r) {
			return r
		}
	}
	return badRune
}
