package program

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/reach"
)

// Schedule is the order in which some programs run. Each has a turn, in which it
// runs with all that it imports.
//
// Files that no import ties together, at any remove, are in different parts, and
// nothing that one part does can reach another. So each part runs by itself,
// and memory follows the largest. A listed import ties nothing (listed.go):
// it gets a turn in its module's part, and none if that part has no program.
type Schedule struct {
	turns  []*File
	partOf map[*File]int
	// apart holds the listed imports that lead to another part, and apartEdges their files.
	apart      map[importIn]bool
	apartEdges map[edge]bool
}

// Schedule orders some of the graph's files as programs. Within a part they keep their order.
func (g *Graph) Schedule(programs []*File) *Schedule {
	s := &Schedule{apart: map[importIn]bool{}, apartEdges: map[edge]bool{}}
	listed := map[*File][]listedImport{}
	for _, program := range programs {
		listed[program] = g.listedImports(program)
	}
	// A file that can reach modules which its imports do not name is never left out.
	mayReachAny := keep(g.Sources, func(file *File) bool { return file.importsByComputedName() || file.importsBareFolder })
	s.partOf = numberParts(slices.Concat(programs, mayReachAny), listed)
	for _, program := range programs {
		s.turns = append(s.turns, program)
		for _, imported := range listed[program] {
			part, hasProgram := s.partOf[imported.files[0]]
			if hasProgram && part == s.partOf[program] {
				continue
			}
			s.apart[importIn{program, imported.dotted}] = true
			for _, file := range imported.files {
				s.apartEdges[edge{program, file}] = true
			}
			if hasProgram {
				s.turns = append(s.turns, imported.files...)
			}
		}
	}
	slices.SortStableFunc(s.turns, func(a, b *File) int { return cmp.Compare(s.partOf[a], s.partOf[b]) })
	return s
}

// numberParts gives a number to each part that has a program, and to all its files.
func numberParts(programs []*File, listed map[*File][]listedImport) map[*File]int {
	isListed, runTogether := map[edge]bool{}, map[*File][]*File{}
	for main, imports := range listed {
		for _, imported := range imports {
			// "import net.vpc" runs net and then net.vpc, whether or not one imports the other.
			outermost := imported.files[0]
			for _, file := range imported.files {
				isListed[edge{main, file}] = true
				runTogether[outermost], runTogether[file] = append(runTogether[outermost], file), append(runTogether[file], outermost)
			}
		}
	}
	tiedTo := func(file *File) []*File {
		return slices.Concat(runTogether[file],
			keep(file.imports, func(imported *File) bool { return !isListed[edge{file, imported}] }),
			keep(file.importers, func(importer *File) bool { return !isListed[edge{importer, file}] }))
	}
	partOf := map[*File]int{}
	for number, program := range programs {
		if _, isNumbered := partOf[program]; !isNumbered {
			for file := range reach.From([]*File{program}, tiedTo) {
				partOf[file] = number
			}
		}
	}
	return partOf
}

// leastBatch is the source, about 10,000 lines, that is worth a run of its own.
const leastBatch = 512 << 10

// Batches splits the schedule between its parts, for several cores. How it is
// split depends on the files alone, so that every machine finds the same.
func (s *Schedule) Batches() []*Schedule {
	sizeOfPart := map[int]int{}
	for file := range reach.From(s.turns, s.importsOf) {
		sizeOfPart[s.partOf[file]] += len(file.Data)
	}
	var batches []*Schedule
	start, size := 0, 0
	for i, file := range s.turns {
		isLast := i+1 == len(s.turns)
		if !isLast && s.partOf[s.turns[i+1]] == s.partOf[file] {
			continue
		}
		if size += sizeOfPart[s.partOf[file]]; size >= leastBatch || isLast {
			batch := *s
			batch.turns = s.turns[start : i+1]
			batches, start, size = append(batches, &batch), i+1, 0
		}
	}
	return batches
}

// Size returns the length of the source that the schedule may run.
func (s *Schedule) Size() (size int) {
	for file := range reach.From(s.turns, s.importsOf) {
		size += len(file.Data)
	}
	return size
}

// RunsApart reports whether a file's "import dotted" is to be passed over, since
// it leads to another part.
func (s *Schedule) RunsApart(file *File, dotted string) bool { return s.apart[importIn{file, dotted}] }

// importsOf lists the files that may run within a file's run.
func (s *Schedule) importsOf(file *File) []*File {
	return keep(file.imports, func(imported *File) bool { return !s.apartEdges[edge{file, imported}] })
}

// Turns yields the file of each turn, with the files that are spent once it has
// run, because no turn that is still to come imports them. Importers come before
// what they import. Files in an import cycle are never spent.
func (s *Schedule) Turns() iter.Seq2[*File, []*File] {
	return func(yield func(*File, []*File) bool) {
		// A file waits for each import of it, and for its own turns too.
		waits := map[*File]int{}
		for file := range reach.From(s.turns, s.importsOf) {
			for _, imported := range s.importsOf(file) {
				waits[imported]++
			}
		}
		for _, file := range s.turns {
			waits[file]++
		}
		for _, file := range s.turns {
			var spent []*File
			for queue := []*File{file}; len(queue) > 0; queue = queue[1:] {
				if waits[queue[0]]--; waits[queue[0]] == 0 {
					spent, queue = append(spent, queue[0]), append(queue, s.importsOf(queue[0])...)
				}
			}
			if !yield(file, spent) {
				return
			}
		}
	}
}

// likelyOrder lists the files in the order in which they start, if each import runs where it stands.
func (s *Schedule) likelyOrder() []*File {
	var order []*File
	isMet := map[*File]bool{}
	stack := slices.Clone(s.turns)
	slices.Reverse(stack)
	for len(stack) > 0 {
		file := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !isMet[file] {
			isMet[file], order = true, append(order, file)
			imports := s.importsOf(file)
			slices.Reverse(imports)
			stack = append(stack, imports...)
		}
	}
	return order
}
