package wheel

import (
	"errors"
	"fmt"
)

// The limits stand well above the largest real provider. pulumi-azure-native
// 2.92.3 is a 104 MiB archive of 32,501 files that inflate to 694 MiB. The
// largest file seen is 23 MiB, in pulumi-aws 5.43.0, and no provider that we
// measured inflates more than 20 times as a whole.
const (
	// maxArchiveSize is the size of the largest release file that is read.
	maxArchiveSize = 512 << 20

	maxEntries       = 150_000
	maxFileSize      = 64 << 20
	maxSmallFileSize = 4 << 20
	maxInflatedSize  = 2 << 30
	// A release may inflate to maxInflation times its size, or to maxFileSize.
	maxInflation = 100
	// maxNameBytes bounds a zip's directory, and the sum of a tar's names.
	maxNameBytes = 24 << 20
	maxNameSize  = 1024
	// maxPackedSize bounds the memory that holds an sdist's files.
	maxPackedSize = 256 << 20

	maxAmbiguities = 20
)

// ErrTooLarge is wrapped by the error for a release that is past a limit.
var ErrTooLarge = errors.New("too large to check")

// errCorrupt is wrapped by the error for an archive that cannot be decoded.
var errCorrupt = errors.New("corrupt archive")

func tooLarge(format string, limit int64) error {
	return fmt.Errorf("%w: %s", ErrTooLarge, fmt.Sprintf(format, limit))
}

func corrupt(cause error) error {
	if errors.Is(cause, ErrTooLarge) {
		return cause
	}
	return fmt.Errorf("%w: %w", errCorrupt, cause)
}

func inflationLimit(archiveSize int64) int64 {
	return min(max(archiveSize*maxInflation, maxFileSize), maxInflatedSize)
}

func inflatesTooFar(limit int64) error {
	return tooLarge("it inflates to over %d MiB, the limit for an archive of its size", limit>>20)
}

// admit counts an entry against the limits, before any of it is inflated.
func (r *Release) admit(index int, name string, size uint64, archiveSize int64) error {
	switch {
	case index >= maxEntries:
		return tooLarge("it has over %d entries", maxEntries)
	case len(name) > maxNameSize:
		return tooLarge("an entry's name is over %d bytes", maxNameSize)
	case size > maxFileSize:
		return fmt.Errorf("%q: %w", name, tooLarge("the file is over %d MiB", maxFileSize>>20))
	}
	r.Size += int64(size)
	if limit := inflationLimit(archiveSize); r.Size > limit {
		return inflatesTooFar(limit)
	}
	return nil
}
