package witnesstest

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
)

var (
	pythonBlock = regexp.MustCompile("(?ms)^( *)```python\n(.*?)^ *```")
	// unescaper undoes what the SDK generator does to put text in a docstring.
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
)

// Examples returns the distinct Python examples in a release's docstrings. The second
// one in pulumi_aws/s3/bucket.py is named "s3_bucket_2.py".
func Examples(tb testing.TB, release string) map[string]string {
	tb.Helper()
	examples, seen := map[string]string{}, map[string]bool{}
	for _, file := range wheeltest.Open(tb, release).Files {
		module, isPython := strings.CutSuffix(file.Path, ".py")
		if !isPython {
			continue
		}
		content, err := file.Read(nil)
		if err != nil {
			tb.Fatal(err)
		}
		_, module, _ = strings.Cut(module, "/")
		for i, block := range blocksIn(string(content)) {
			if !seen[block] {
				seen[block] = true
				examples[fmt.Sprintf("%s_%d.py", strings.ReplaceAll(module, "/", "_"), i+1)] = block
			}
		}
	}
	return examples
}

func blocksIn(source string) []string {
	if !strings.Contains(source, "```python") {
		return nil
	}
	var blocks []string
	for _, match := range pythonBlock.FindAllStringSubmatch(source, -1) {
		var block strings.Builder
		for line := range strings.Lines(match[2]) {
			block.WriteString(strings.TrimPrefix(line, match[1]))
		}
		blocks = append(blocks, unescaper.Replace(block.String()))
	}
	return blocks
}

// Sample returns at most limit of the programs: always the same ones, from all over the release.
func Sample(programs map[string]string, limit int) map[string]string {
	names := slices.Sorted(maps.Keys(programs))
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Compare(crc32.ChecksumIEEE([]byte(a)), crc32.ChecksumIEEE([]byte(b)))
	})
	sample := map[string]string{}
	for _, name := range names[:min(limit, len(names))] {
		sample[name] = programs[name]
	}
	return sample
}
