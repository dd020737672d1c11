package linediff

import "bytes"

// slide moves each block that is only added or only removed up to where it ends
// with a blank line, if an equally small diff has it there. A removed function
// then shows with its own decorator, not with the next function's.
func slide(edits []edit, oldText, newText []byte) {
	oldCursor, newCursor := cursor{rest: oldText}, cursor{rest: newText}
	for i := range edits {
		e := &edits[i]
		kept := oldCursor.take(e.old - oldCursor.line)
		newCursor.take(e.new - newCursor.line)
		removed, added := oldCursor.take(e.removed), newCursor.take(e.added)
		up := 0
		if e.added == 0 {
			up = linesToBlank(kept, removed)
		} else if e.removed == 0 {
			up = linesToBlank(kept, added)
		}
		e.old, e.new = e.old-up, e.new-up
	}
}

// linesToBlank returns how many of a block's last lines follow a blank line and
// also end the unchanged lines before the block, or else 0.
func linesToBlank(kept, block []byte) int {
	for up := 0; len(block) > 0; up++ {
		line := lastLine(block)
		if len(bytes.TrimSpace(line)) == 0 {
			return up
		}
		if !bytes.Equal(line, lastLine(kept)) {
			break
		}
		kept, block = kept[:len(kept)-len(line)], block[:len(block)-len(line)]
	}
	return 0
}

func lastLine(text []byte) []byte {
	return text[bytes.LastIndexByte(text[:max(len(text)-1, 0)], '\n')+1:]
}
