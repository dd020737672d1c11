package manifest

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// undeclaredSDKMoves returns a move for each changed SDK that the code imports and no
// dependency file installs. It may lie beside the program, or be put on sys.path.
func (r *reader) undeclaredSDKMoves(ctx context.Context, head *resolution) ([]Move, error) {
	isDeclared := map[string]bool{}
	for _, folders := range head.declarations {
		for _, declarations := range folders {
			for _, d := range declarations {
				isDeclared[d.folder] = true
			}
		}
	}
	nameOf := func(folder string) string { return Normalize(path.Base(folder)) }
	var names, initFiles []string
	for _, folder := range sortedKeys(r.layout.sdkPackages) {
		name := nameOf(folder)
		if r.layout.changedFolders[folder] && r.watches(name) && len(head.declarations[name]) == 0 && !tree.HasAncestor(folder, isDeclared) {
			names, initFiles = append(names, name), append(initFiles, path.Join(folder, "__init__.py"))
		}
	}
	imported, err := r.importedAmong(ctx, names)
	if err != nil {
		return nil, err
	}
	initFiles = slices.DeleteFunc(initFiles, func(name string) bool { return !imported[nameOf(path.Dir(name))] })
	if len(initFiles) == 0 {
		return nil, nil
	}
	inBase, err := r.proposal.Base.Read(ctx, initFiles)
	if err != nil {
		return nil, err
	}
	headPaths, err := r.proposal.Head.Paths(ctx)
	if err != nil {
		return nil, err
	}

	var moves []Move
	for _, initFile := range inBase {
		if _, isInHead := slices.BinarySearch(headPaths, initFile.Path); !isInHead {
			continue
		}
		folder, declaredIn := path.Dir(initFile.Path), []report.Location{{Path: initFile.Path, Line: 1}}
		move := Move{
			Package: nameOf(folder), New: &Requirement{Source: Source{Kind: FromPath, Location: folder}, folder: folder}, DeclaredIn: declaredIn,
			Environments: []EnvironmentPair{{declaredIn: declaredIn, governed: r.layout.codeAroundSDK(folder)}},
		}
		if !errors.Is(initFile.Err, fs.ErrNotExist) {
			move.Old = new(*move.New)
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// codeAroundSDK returns the code that an undeclared SDK is for: the whole repository, or,
// if there are several copies, the largest folder that holds no other.
func (l *layout) codeAroundSDK(sdk string) governedCode {
	holdsAnother := map[string]bool{}
	for other := range l.sdkPackages {
		if other != sdk && path.Base(other) == path.Base(sdk) {
			tree.MarkAncestors(holdsAnother, other)
		}
	}
	around := sdk
	for folder := range tree.Ancestors(sdk) {
		if !holdsAnother[folder] {
			around = folder
		}
	}
	return governedCode{folders: map[string]bool{around: true}}
}
