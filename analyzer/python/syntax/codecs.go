package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// transcode turns source in a declared encoding into UTF-8.
func transcode(src, name string) string {
	codec := codecNamed(name)
	if codec == nil {
		failWith(ErrEncoding, Pos{Line: 1}, "cannot read source in the encoding %s", quoted(name))
	}
	text, err := codec.NewDecoder().String(src)
	if bad := strings.IndexRune(text, utf8.RuneError); err != nil || bad >= 0 {
		failWith(ErrEncoding, lineAt(text, max(bad, 0)), "the file is not in its declared encoding, %s", quoted(name))
	}
	return text
}

// codecNamed knows Python's names for the encodings in which people save source.
// The registries of IANA and WHATWG lack many of them, and WHATWG's latin-1 is
// not Python's. Codecs that can respell ASCII, such as UTF-7, are left out.
func codecNamed(name string) encoding.Encoding {
	if spelledAs(name, "latin-1") || spelledAs(name, "iso-8859-1") || spelledAs(name, "iso-latin-1") {
		return charmap.ISO8859_1
	}
	name = strings.ReplaceAll(name, "-", "")
	switch name {
	case "latin", "latin1", "l1":
		return charmap.ISO8859_1
	case "latin2":
		return charmap.ISO8859_2
	case "latin9":
		return charmap.ISO8859_15
	case "macroman":
		return charmap.Macintosh
	case "shiftjis", "sjis", "cp932", "ms932":
		return japanese.ShiftJIS
	case "eucjp":
		return japanese.EUCJP
	case "euckr", "cp949":
		return korean.EUCKR
	case "gbk", "gb2312", "cp936":
		return simplifiedchinese.GBK
	case "gb18030":
		return simplifiedchinese.GB18030
	case "big5", "cp950":
		return traditionalchinese.Big5
	}
	return charmapNamed(name)
}

// charmapNamed matches names such as cp1252, windows1252, iso88592 and koi8r.
func charmapNamed(name string) encoding.Encoding {
	spelling := strings.NewReplacer("ibm code page ", "cp", "windows", "cp", "-", "", " ", "")
	name = spelling.Replace(name)
	for _, codec := range charmap.All {
		table, ok := codec.(*charmap.Charmap)
		if ok && table.DecodeByte('#') == '#' && spelling.Replace(strings.ToLower(table.String())) == name {
			return table
		}
	}
	return nil
}
