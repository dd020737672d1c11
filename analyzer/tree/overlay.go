package tree

import (
	"context"
	"slices"
)

// Overlay returns a tree that reads as another, except for the files that atHand
// returns. Those are not asked of the other tree.
func Overlay(under Tree, atHand func(path string) (File, bool)) Tree { return overlay{under, atHand} }

type overlay struct {
	Tree
	atHand func(path string) (File, bool)
}

func (o overlay) Read(ctx context.Context, paths []string) ([]File, error) {
	fetched, err := o.Tree.Read(ctx, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, isAtHand := o.atHand(path)
		return isAtHand
	}))
	if err != nil {
		return nil, err
	}
	files := make([]File, len(paths))
	for i, path := range paths {
		if file, isAtHand := o.atHand(path); isAtHand {
			files[i] = file
		} else {
			files[i], fetched = fetched[0], fetched[1:]
		}
	}
	return files, nil
}
