package cosmetic

import "slices"

// nameSet is a few names against which every name of a file is tested. A table
// of lengths by last letter rules out nearly all, much faster than a map would.
type nameSet struct {
	names   []string
	lengths [32]uint32
}

func newNameSet(names []string) *nameSet {
	set := &nameSet{names: names}
	for _, name := range names {
		set.lengths[name[len(name)-1]%32] |= 1 << (len(name) % 32)
	}
	return set
}

func (s *nameSet) has(name string) bool {
	return name != "" && s.lengths[name[len(name)-1]%32]&(1<<(len(name)%32)) != 0 && slices.Contains(s.names, name)
}
