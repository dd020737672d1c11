package briefing

import (
	"regexp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// mendsSentence says how many of the broken lines `wheelwatch fix` mends, or is nil if it mends none.
func mendsSentence(r *report.Report) prose.Text {
	count := report.CountMendable(r.AllUses())
	arguments := r.FixArguments
	if arguments == nil {
		arguments = []string{"--base", "origin/HEAD"}
	}
	command := FixCommand(arguments...)
	howMany := func(n int) prose.Text {
		if count.Lines() == 1 {
			return prose.Say("it")
		}
		return prose.Number(n)
	}
	switch {
	case count.Safe > 0 && count.Unsafe > 0:
		return prose.Say("{} mends {}, and {} more with `--unsafe-fixes`.", prose.Code(command), howMany(count.Safe), prose.Number(count.Unsafe))
	case count.Safe > 0:
		return prose.Say("{} mends {}.", prose.Code(command), howMany(count.Safe))
	case count.Unsafe > 0:
		return prose.Say("{} mends {}; read its edits.", prose.Code(command+" --unsafe-fixes"), howMany(count.Unsafe))
	default:
		return nil
	}
}

var plainArgument = regexp.MustCompile(`^[\w./+-]+$`)

// FixCommand spells the command so that it is harmless to paste into a shell.
func FixCommand(arguments ...string) string {
	words := []string{"wheelwatch", "fix"}
	for _, argument := range arguments {
		if !plainArgument.MatchString(argument) {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		words = append(words, argument)
	}
	return strings.Join(words, " ")
}
