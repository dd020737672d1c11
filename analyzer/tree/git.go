package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is a git work tree, set against the branch that it would merge into.
type Checkout struct {
	// Root is the work tree's top folder, which all paths start from.
	Root string
	// Base is the merge base of HEAD and the branch, and Tip the branch itself.
	Base, Tip Tree
	// Work holds the tracked and untracked files, without the ignored ones.
	Work Tree
	// Changed are the paths that were committed since Base or differ from HEAD, sorted.
	Changed []string
}

// OpenCheckout opens the git repository that holds folder, and sets its work
// tree against ref. It changes nothing, and runs no hook, filter or other
// program that the repository configures.
func OpenCheckout(ctx context.Context, folder, ref string) (*Checkout, error) {
	root, err := repository{folder: folder}.line(ctx, "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed, or not on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("%s is not in a git work tree: %w", folder, err)
	}
	repo := repository{folder: root}
	if repo.settings, err = repo.filtersOff(ctx); err != nil {
		return nil, err
	}
	tip, err := repo.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil || strings.HasPrefix(tip, "^") {
		return nil, fmt.Errorf("%q is no branch, tag or commit of this repository; if it is on a remote, run git fetch and name it as in origin/main", ref)
	}
	base, err := repo.line(ctx, "merge-base", tip, "HEAD")
	if err != nil {
		return nil, repo.explainNoMergeBase(ctx, ref)
	}
	checkout := &Checkout{Root: root, Base: Stored(&commit{repository: repo, id: base})}
	if checkout.Tip = checkout.Base; tip != base {
		checkout.Tip = Stored(&commit{repository: repo, id: tip})
	}
	checkout.Work, checkout.Changed, err = repo.workTree(ctx, base)
	return checkout, err
}

// repository runs git in a folder.
type repository struct {
	folder string
	// settings are variables that override git's configuration.
	settings []string
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	safely := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(safely, args...)...)
	cmd.Dir = r.folder
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	cmd.Env = slices.Concat(os.Environ(), r.settings, []string{"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1"})
	return cmd
}

func (r repository) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return output, nil
}

func (r repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// records runs a command that ends each record with a zero byte.
func (r repository) records(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.run(ctx, "", args...)
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 }), err
}

// filtersOff returns the variables that disable every content filter, which git
// would otherwise run to see whether a file has changed.
func (r repository) filtersOff(ctx context.Context) ([]string, error) {
	keys, err := r.records(ctx, "config", "--list", "--name-only", "-z")
	var variables []string
	count := 0
	_, _ = fmt.Sscan(os.Getenv("GIT_CONFIG_COUNT"), &count) // the user's own, such as safe.directory, stay
	for _, key := range keys {
		if strings.HasPrefix(key, "filter.") {
			variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", count))
			count++
		}
	}
	return append(variables, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count)), err
}

func (r repository) explainNoMergeBase(ctx context.Context, ref string) error {
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return fmt.Errorf("this shallow clone lacks the merge base of HEAD and %s; run git fetch --unshallow, or set fetch-depth: 0 in actions/checkout", ref)
	}
	return fmt.Errorf("HEAD and %s have no commit in common", ref)
}

// workTree returns the work tree, and its paths that differ from a commit's.
func (r repository) workTree(ctx context.Context, base string) (Tree, []string, error) {
	tracked, err := r.records(ctx, "ls-files", "-z", "--cached")
	if err != nil {
		return nil, nil, err
	}
	untracked, err := r.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	// A repository inside this one is listed as a folder.
	untracked = slices.DeleteFunc(untracked, func(path string) bool { return strings.HasSuffix(path, "/") })
	// "git diff" would refresh the index on disk; status leaves it alone.
	committed, err := r.records(ctx, "diff-tree", "-z", "-r", "--name-only", "--no-renames", "--ignore-submodules=all", base, "HEAD")
	if err != nil {
		return nil, nil, err
	}
	edited, err := r.records(ctx, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=all")
	for i, record := range edited {
		edited[i] = record[len("XY "):]
	}
	return work{dir(r.folder), union(tracked, untracked)}, union(committed, edited, untracked), err
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// work is the part of a folder that git does not ignore.
type work struct {
	dir
	// listed is sorted, and may hold files that have been deleted.
	listed []string
}

func (w work) Paths(context.Context) ([]string, error) {
	var paths []string
	for _, path := range w.listed {
		// Not through os.Root, which would open each folder on the way again.
		full := filepath.Join(string(w.dir), path)
		if info, err := os.Lstat(full); err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (w work) Links(context.Context) ([]Link, error) {
	links := linkTable{}
	for _, path := range w.listed {
		if target, err := os.Readlink(filepath.Join(string(w.dir), path)); err == nil {
			links[path] = writtenLink{target: target}
		}
	}
	return links.resolved(), nil
}

func (w work) Read(ctx context.Context, paths []string) ([]File, error) {
	files, err := w.dir.Read(ctx, paths)
	for i, file := range files {
		if _, listed := slices.BinarySearch(w.listed, file.Path); !listed {
			files[i] = File{Path: file.Path, Err: fs.ErrNotExist}
		}
	}
	return files, err
}
