// Package patch writes the difference between two releases, or two versions of a file, as a git patch.
package patch

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha1"
	"fmt"
	"io"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/cilog"
	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

const contextLines = 3

// Write writes a patch that `git apply` turns the unpacked old release into the
// new one with. An sdist's paths start below its top folder. old may be nil.
func Write(w io.Writer, old, next *wheel.Release) error {
	// A bufio.Writer keeps its first error, and Flush returns it.
	out := bufio.NewWriterSize(w, 64<<10)
	var before, after []byte
	for _, pair := range wheel.Pairs(old, next) {
		if pair.Identical() && !moved(pair) && mode(pair.Old) == mode(pair.New) {
			continue
		}
		var err error
		if before, err = pair.Old.Read(before); err != nil {
			return fmt.Errorf("%s: %w", old.Filename, err)
		}
		if after, err = pair.New.Read(after); err != nil {
			return fmt.Errorf("%s: %w", next.Filename, err)
		}
		writeFile(out, pair, before, after, contextLines)
	}
	return out.Flush()
}

// OfText returns the patch for one file whose content changes, with some lines of context.
func OfText(path string, oldText, newText []byte, context int) string {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	file := &wheel.File{Name: path}
	writeFile(out, wheel.Pair{Old: file, New: file}, oldText, newText, context)
	_ = out.Flush() // a Builder takes all
	return text.String()
}

func moved(pair wheel.Pair) bool { return pair.Old.Name != pair.New.Name }

func mode(file *wheel.File) string {
	if file.Executable {
		return "100755"
	}
	return "100644"
}

func writeFile(out *bufio.Writer, pair wheel.Pair, before, after []byte, context int) {
	header, same := describe(pair), bytes.Equal(before, after)
	if same && header == "" {
		return
	}
	from, to := label("a/", pair.Old), label("b/", pair.New)
	fmt.Fprintf(out, "diff --git %s %s\n%s", label("a/", cmp.Or(pair.Old, pair.New)), label("b/", cmp.Or(pair.New, pair.Old)), header)
	if same {
		return
	}
	hunks, stat := linediff.Hunks(before, after, context)
	var text strings.Builder
	for _, hunk := range hunks {
		writeHunk(&text, hunk)
	}
	// A patch has no escape for a line such as " ::error::x", which a CI runner would obey.
	if stat.Binary || cilog.HasCommand(text.String()) {
		fmt.Fprintf(out, "index %x..%x\nGIT binary patch\n", blobID(pair.Old, before), blobID(pair.New, after))
		writeLiteral(out, after)
		writeLiteral(out, before)
		return
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", from, to)
	_, _ = out.WriteString(text.String())
}

// describe returns the header lines for all that changed besides the content.
func describe(pair wheel.Pair) (header string) {
	if pair.Old == nil {
		return "new file mode " + mode(pair.New) + "\n"
	}
	if pair.New == nil {
		return "deleted file mode " + mode(pair.Old) + "\n"
	}
	if mode(pair.Old) != mode(pair.New) {
		header = "old mode " + mode(pair.Old) + "\nnew mode " + mode(pair.New) + "\n"
	}
	if moved(pair) {
		header += "rename from " + quote(pair.Old.Name) + "\nrename to " + quote(pair.New.Name) + "\n"
	}
	return header
}

func writeHunk(out *strings.Builder, hunk linediff.Hunk) {
	fmt.Fprintln(out, hunk.Header())
	for line := range hunk.Lines() {
		out.WriteByte(byte(line.Op))
		out.Write(line.Text)
		if !bytes.HasSuffix(line.Text, []byte{'\n'}) {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

func label(prefix string, file *wheel.File) string {
	if file == nil {
		return "/dev/null"
	}
	return quote(prefix + file.Name)
}

// quote spells a path in C style, as git reads it, unless it is plain ASCII
// with no spaces. A "[" counts as unusual, since it may be part of a CI runner's command.
func quote(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '[' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + escaped.String() + `"`
}

// blobID is git's name for a file's content, which a binary patch must give.
func blobID(file *wheel.File, content []byte) []byte {
	if file == nil {
		return make([]byte, sha1.Size)
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hash.Sum(nil)
}
