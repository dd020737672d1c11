package tree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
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
	// Work holds the tracked and untracked files, without the ignored ones. Those
	// that a sparse checkout leaves out are read from git.
	Work Tree
	// Changed are the paths that were committed since Base or differ from HEAD, sorted.
	// A submodule that moved, and whose files cannot be compared, ends in a slash.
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
	repo, err := openRepository(ctx, root)
	if err != nil {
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
	files := &work{dir: dir(root), tracked: map[string]trackedFile{}}
	checkout := &Checkout{Root: root, Base: history{Stored(repo.store(base)), files}, Work: files}
	if checkout.Tip = checkout.Base; tip != base {
		checkout.Tip = history{Stored(repo.store(tip)), files}
	}
	checkout.Changed, err = files.add(ctx, repo, "", base)
	return checkout, err
}

// history is an earlier commit of a work tree. A partial clone that lacks one of
// its files cannot be checked, unless the sparse checkout leaves that file out.
type history struct {
	Tree
	work *work
}

func (h history) Read(ctx context.Context, paths []string) ([]File, error) {
	files, err := h.Tree.Read(ctx, paths)
	for _, file := range files {
		if errors.Is(file.Err, ErrNotFetched) && h.work.tracked[file.Path].leftOutOf == nil {
			return nil, fmt.Errorf("read %s as it was before this change: %w", file.Path, file.Err)
		}
	}
	return files, err
}

// repository runs git in a folder.
type repository struct {
	folder string
	// settings are variables that override git's configuration.
	settings []string
}

// openRepository takes the top folder of a work tree.
func openRepository(ctx context.Context, root string) (repo repository, err error) {
	repo = repository{folder: root}
	repo.settings, err = repo.filtersOff(ctx)
	return repo, err
}

// openSubmodule returns the repository that is checked out at a path, or ErrSubmodule.
func (r repository) openSubmodule(ctx context.Context, path string) (repository, error) {
	root, err := os.OpenRoot(r.folder)
	if err != nil {
		return repository{}, err
	}
	defer root.Close()
	// In a folder without one, git would answer for the repository around it.
	if _, err := root.Lstat(path + "/.git"); err != nil {
		return repository{}, ErrSubmodule
	}
	inner, err := openRepository(ctx, filepath.Join(r.folder, path))
	if err != nil && ctx.Err() == nil {
		return repository{}, fmt.Errorf("%w: %w", ErrSubmodule, err)
	}
	return inner, err
}

// store returns a commit, with the files of those submodules that are checked out.
func (r repository) store(id string) Store {
	return WithSubmodules(&commit{repository: r, id: id}, func(ctx context.Context, submodule Submodule) (Store, error) {
		inner, err := r.openSubmodule(ctx, submodule.Path)
		if err != nil {
			return nil, err
		}
		if !inner.hasCommit(ctx, submodule.Commit) {
			return nil, cmp.Or(ctx.Err(), ErrSubmodule)
		}
		return &commit{repository: inner, id: submodule.Commit}, nil
	})
}

func (r repository) hasCommit(ctx context.Context, id string) bool {
	_, err := r.run(ctx, "", "cat-file", "-e", id+"^{commit}")
	return err == nil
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

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
