// Package reach follows the edges of a graph, such as those of imports or includes.
package reach

import "slices"

// From returns the starts, and all that next leads to from them at any remove.
func From[T comparable](starts []T, next func(T) []T) map[T]bool {
	reached := map[T]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !reached[node] {
			reached[node] = true
			queue = append(queue, next(node)...)
		}
	}
	return reached
}
