package briefing

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// FileGroup is the changed files of one category.
type FileGroup struct {
	Topic       Topic
	Category    report.Category
	Name, Title prose.Text
	// Indexes point into the upgrade's files.
	Indexes []int
}

// GroupFiles sorts files by whether a reviewer can skip them, and leaves out empty groups.
func GroupFiles(files []report.File) []FileGroup {
	groups := []FileGroup{
		{Topic: CodeFiles, Category: report.Code, Name: prose.Say("code")},
		{Topic: DocsFiles, Category: report.Docs, Name: prose.Say("docs only")},
		{Topic: CosmeticFiles, Category: report.Cosmetic, Name: prose.Say("cosmetic")},
	}
	titles := []string{"Code ({})", "Docs only ({})", "Cosmetic ({}): the same program, respelled"}
	// The package's own files come before those that describe it.
	for _, metadata := range []bool{false, true} {
		for i, file := range files {
			if strings.Contains(file.Path, ".dist-info/") == metadata {
				// What is not known to be harmless is code.
				at := max(slices.IndexFunc(groups, func(g FileGroup) bool { return g.Category == file.Category }), 0)
				groups[at].Indexes = append(groups[at].Indexes, i)
			}
		}
	}
	var filled []FileGroup
	for i, group := range groups {
		if len(group.Indexes) > 0 {
			group.Title = prose.Say(titles[i], prose.Number(len(group.Indexes)))
			filled = append(filled, group)
		}
	}
	return filled
}

// filesTitle counts files and lines, as in "Files changed (30) +3,650 −630".
func filesTitle(files []report.File) prose.Text {
	if len(files) == 0 {
		return nil
	}
	return prose.Say("Files changed ({}) {}", prose.Number(len(files)), lineCounts(Total(files)))
}

// Total adds up the files' counts.
func Total(files []report.File) report.File {
	var total report.File
	for _, file := range files {
		total.Added += file.Added
		total.Removed += file.Removed
	}
	return total
}

func lineCounts(file report.File) prose.Text {
	return prose.Say("+{} −{}", prose.Number(file.Added), prose.Number(file.Removed))
}

// FileName writes a file's path, or its move as "{old → new}/METADATA".
func FileName(file report.File) string {
	if file.OldPath == "" || file.OldPath == file.Path {
		return file.Path
	}
	oldFolder, oldRest, _ := strings.Cut(file.OldPath, "/")
	newFolder, newRest, _ := strings.Cut(file.Path, "/")
	if oldRest == newRest && newRest != "" {
		return "{" + oldFolder + " → " + newFolder + "}/" + newRest
	}
	return file.OldPath + " → " + file.Path
}

func fileLine(file report.File) prose.Text {
	counts := lineCounts(file)
	switch {
	case file.Binary:
		counts = prose.Say("binary")
	case file.Approximate:
		counts = prose.Say("at most {}", counts)
	}
	if file.Status != report.FileChanged {
		counts = prose.Say("{} ({})", counts, prose.Quote(string(file.Status)))
	}
	return prose.Join(" ", prose.Code(FileName(file)), counts)
}
