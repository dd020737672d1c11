package program

import "iter"

// Schedule yields the programs in order, each with the files that are spent
// once it has run, because no program that is still to come imports them.
// Importers come before what they import. Files in an import cycle are never spent.
func Schedule(programs []*File) iter.Seq2[*File, []*File] {
	return func(yield func(*File, []*File) bool) {
		// A file waits for each import of it, and a program for its own turn too.
		waits := map[*File]int{}
		for file := range WithImports(programs) {
			for _, imported := range file.imports {
				waits[imported]++
			}
		}
		for _, program := range programs {
			waits[program]++
		}
		for _, program := range programs {
			var spent []*File
			for queue := []*File{program}; len(queue) > 0; queue = queue[1:] {
				if waits[queue[0]]--; waits[queue[0]] == 0 {
					spent, queue = append(spent, queue[0]), append(queue, queue[0].imports...)
				}
			}
			if !yield(program, spent) {
				return
			}
		}
	}
}
