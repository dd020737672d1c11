package patch

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	// git's base 85 has other digits than encoding/ascii85.
	base85Digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	// lineSizes holds the letter that starts a line of 1 to 52 bytes.
	lineSizes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

// writeLiteral writes one side of a binary patch.
func writeLiteral(out *bufio.Writer, content []byte) {
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(content) // writing to memory cannot fail
	_ = deflater.Close()

	fmt.Fprintf(out, "literal %d\n", len(content))
	for chunk := range slices.Chunk(deflated.Bytes(), len(lineSizes)) {
		line := append(out.AvailableBuffer(), lineSizes[len(chunk)-1])
		for group := range slices.Chunk(chunk, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
				line = append(line, base85Digits[value/unit%85])
			}
		}
		_, _ = out.Write(append(line, '\n'))
	}
	fmt.Fprintln(out)
}
