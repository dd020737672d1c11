package wheel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
)

// Signatures and fixed sizes of a zip's records.
const (
	localSignature      = "PK\x03\x04"
	centralSignature    = "PK\x01\x02"
	descriptorSignature = "PK\x07\x08"
	end64Signature      = "PK\x06\x06"
	endSignature        = "PK\x05\x06"

	localSize   = 30
	centralSize = 46
	end64Size   = 56 + 20 // with its locator
	endSize     = 22

	zip64Extra       = 0x0001
	unicodePathExtra = 0x7075
)

var little = binary.LittleEndian

// zipWalk reads a zip from the front, as a streaming installer does.
type zipWalk struct {
	archive  *io.SectionReader
	position int64
	buf      []byte
}

// checkZipLayout requires that the listed entries, the directory and its end
// record fill the archive exactly. Only then do readers that start from the
// front and readers that start from the directory see the same files.
func (r *Release) checkZipLayout(archive *io.SectionReader, entries []*zipEntry, comment string) error {
	slices.SortStableFunc(entries, func(a, b *zipEntry) int { return cmp.Compare(a.offset, b.offset) })
	for i := 1; i < len(entries); i++ {
		if before := entries[i-1]; before.offset+before.size+localSize > entries[i].offset {
			return corrupt(errors.New("its entries overlap"))
		}
	}
	walk := zipWalk{archive: archive}
	var directorySize int64
	for _, entry := range entries {
		header := entry.header
		listed, agrees := walk.entry(entry)
		if !listed {
			r.addAmbiguity(Ambiguity{Kind: unlistedData})
			return nil
		}
		if !agrees {
			r.addAmbiguity(Ambiguity{Name: header.Name, Kind: disagreeingHeader})
		}
		if hasSecondName(header.Name, header.Extra) {
			r.addAmbiguity(Ambiguity{Name: header.Name, Kind: secondName})
		}
		directorySize += int64(centralSize + len(header.Name) + len(header.Extra) + len(header.Comment))
	}
	if len(entries) > 0 && !walk.skip(centralSignature, directorySize) {
		r.addAmbiguity(Ambiguity{Kind: unlistedData})
		return nil
	}
	walk.skip(end64Signature, end64Size)
	if !walk.skip(endSignature, endSize+int64(len(comment))) || walk.position != archive.Size() ||
		bytes.Contains([]byte(comment), []byte(endSignature)) {
		r.addAmbiguity(Ambiguity{Kind: dataAfterDirectory})
	}
	return nil
}

// peek returns the next n bytes, or nil if there are fewer.
func (w *zipWalk) peek(n int64) []byte {
	w.buf = slices.Grow(w.buf[:0], int(n))[:n]
	if read, _ := w.archive.ReadAt(w.buf, w.position); int64(read) < n {
		return nil
	}
	return w.buf
}

// skip passes size bytes if they start with the signature.
func (w *zipWalk) skip(signature string, size int64) bool {
	found := string(w.peek(4)) == signature
	if found {
		w.position += size
	}
	return found
}

// entry passes one entry. It reports whether that was the next thing in the
// archive, and whether its own header says what the directory says.
func (w *zipWalk) entry(entry *zipEntry) (listed, agrees bool) {
	size := entry.offset - w.position
	if size < localSize || size > localSize+2*math.MaxUint16 {
		return false, false
	}
	local := w.peek(size)
	if !bytes.HasPrefix(local, []byte(localSignature)) {
		return false, false
	}
	nameEnd := localSize + int64(little.Uint16(local[26:]))
	if nameEnd+int64(little.Uint16(local[28:])) != size {
		return false, false
	}
	header, extra := entry.header, local[nameEnd:]
	agrees = string(local[localSize:nameEnd]) == header.Name && !hasSecondName(header.Name, extra) &&
		little.Uint16(local[8:]) == header.Method
	w.position = entry.offset + entry.size
	if little.Uint16(local[6:])&flagDataDescriptor != 0 {
		return true, w.descriptor(header, extraField(extra, zip64Extra) != nil) && agrees
	}
	sizes := local[18:26]
	if little.Uint64(sizes) == math.MaxUint64 {
		wide := extraField(extra, zip64Extra)
		agrees = agrees && len(wide) >= 16 &&
			little.Uint64(wide) == header.UncompressedSize64 && little.Uint64(wide[8:]) == header.CompressedSize64
	} else {
		agrees = agrees && sizesAgree(sizes, header)
	}
	return true, agrees && little.Uint32(local[14:]) == header.CRC32
}

// descriptor passes the checksum and sizes that follow a streamed entry.
func (w *zipWalk) descriptor(header *zip.File, wide bool) (agrees bool) {
	w.skip(descriptorSignature, 4)
	size := int64(4 + 2*4)
	if wide {
		size = 4 + 2*8
	}
	record := w.peek(size)
	w.position += size
	return record != nil && little.Uint32(record) == header.CRC32 && sizesAgree(record[4:], header)
}

// sizesAgree checks a compressed and an inflated size, of 4 or 8 bytes each.
func sizesAgree(sizes []byte, header *zip.File) bool {
	var compressed, inflated [8]byte
	copy(compressed[:], sizes[:len(sizes)/2])
	copy(inflated[:], sizes[len(sizes)/2:])
	return little.Uint64(compressed[:]) == header.CompressedSize64 && little.Uint64(inflated[:]) == header.UncompressedSize64
}

// hasSecondName reports whether a Unicode Path field renames the entry. Python
// honours that field since 3.12.
func hasSecondName(name string, extra []byte) bool {
	const nameStart = 5 // after a version and a checksum
	for id, field := range extraFields(extra) {
		if id == unicodePathExtra && len(field) > nameStart && string(field[nameStart:]) != name {
			return true
		}
	}
	return false
}

func extraField(extra []byte, wanted uint16) []byte {
	for id, field := range extraFields(extra) {
		if id == wanted {
			return field
		}
	}
	return nil
}

func extraFields(extra []byte) iter.Seq2[uint16, []byte] {
	return func(yield func(uint16, []byte) bool) {
		for rest := extra; len(rest) >= 4; {
			end := min(4+int(little.Uint16(rest[2:])), len(rest))
			if !yield(little.Uint16(rest), rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
