package tree

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
)

// Link is a path that stands for something elsewhere: a symbolic link, or a
// submodule whose files are not at hand.
type Link struct {
	Path string
	// Target is the path in the tree that a chain of symbolic links ends at. It
	// may be a file, a folder or nothing.
	Target string
	// Err says why there is no Target, as ErrSubmodule does.
	Err error
}

// Links are followed as far as Linux would.
const (
	maxLinks      = 40
	maxLinkLength = 4096
)

// The reasons why a symbolic link has no target.
var (
	ErrLinkEscapes = errors.New("a symbolic link leads out of the repository")
	ErrLinkLoops   = errors.New("too many levels of symbolic links")
)

// linkReader returns the text of the symbolic link at a path, or "" if none is
// there. Its error says that no path can go on from there.
type linkReader func(path string) (target string, err error)

// follow returns the path that a name stands for, with no link left in it.
func (readLink linkReader) follow(name string) (string, error) {
	reached, rest := ".", strings.Split(name, "/")
	for followed := 0; len(rest) > 0; {
		step := path.Join(reached, rest[0])
		rest = rest[1:]
		if step == ".." {
			return "", ErrLinkEscapes
		}
		target, err := readLink(step)
		switch {
		case err != nil:
			return "", err
		case target == "":
			reached = step
		case path.IsAbs(target):
			return "", ErrLinkEscapes
		case followed == maxLinks:
			return "", ErrLinkLoops
		default:
			followed, rest = followed+1, append(strings.Split(target, "/"), rest...)
		}
	}
	return reached, nil
}

// linkTable holds every link of a tree, by path, as it is written.
type linkTable map[string]writtenLink

// writtenLink is the text of a symbolic link, or the reason why a link leads nowhere.
type writtenLink struct {
	target string
	err    error
}

func (t linkTable) follow(name string) (string, error) {
	if len(t) == 0 {
		return name, nil
	}
	return linkReader(func(path string) (string, error) { return t[path].target, t[path].err }).follow(name)
}

func (t linkTable) resolved() []Link {
	var links []Link
	for _, name := range slices.Sorted(maps.Keys(t)) {
		target, err := t.follow(name)
		links = append(links, Link{Path: name, Target: target, Err: err})
	}
	return links
}
