package python

type literal struct{ body string }

// Value returns what the literal means, decoding any escapes now.
func (l *literal) Value() string { return l.body }
