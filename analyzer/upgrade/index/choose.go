package index

import (
	"cmp"
	"slices"

	"deps.dev/util/pypi"
)

// byPreference puts first the file that most installers would take: not
// yanked, a pure wheel before a platform's and both before an sdist, then the
// highest build.
func byPreference(a, b File) int {
	if order := cmp.Compare(a.rank(), b.rank()); order != 0 || a.wheel == nil {
		return cmp.Or(order, cmp.Compare(a.Filename, b.Filename))
	}
	return cmp.Or(
		cmp.Compare(b.wheel.BuildTag.Num, a.wheel.BuildTag.Num),
		cmp.Compare(b.wheel.BuildTag.Tag, a.wheel.BuildTag.Tag),
		cmp.Compare(a.Filename, b.Filename))
}

const (
	rankPure = iota
	rankPlatform
	rankSdist
	rankYanked
)

func (f File) rank() int {
	rank := rankPlatform
	switch {
	case f.wheel == nil:
		rank = rankSdist
	case f.IsPure():
		rank = rankPure
	}
	if f.Yanked {
		rank += rankYanked
	}
	return rank
}

// IsWheel is false for an sdist.
func (f File) IsWheel() bool { return f.wheel != nil }

// IsPure reports whether the file is a wheel that fits every Python 3 on every platform.
func (f File) IsPure() bool {
	return f.wheel != nil && slices.Contains(f.wheel.Platforms, pypi.PEP425Tag{Python: "py3", ABI: "none", Platform: "any"})
}

// Installable returns those of a release's files that some installer could
// choose, in the order given. An sdist is chosen only where no wheel fits.
func Installable(files []File) []File {
	if !files[0].IsPure() {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(file File) bool { return file.wheel == nil })
}

// Counterpart returns the file of another release that is most like file: a
// wheel for the same platform, or else that release's preferred file.
func Counterpart(file File, release []File) File {
	for _, other := range release {
		bothSdists := file.wheel == nil && other.wheel == nil
		samePlatforms := file.wheel != nil && other.wheel != nil && slices.Equal(file.wheel.Platforms, other.wheel.Platforms)
		if bothSdists || samePlatforms {
			return other
		}
	}
	return release[0]
}
