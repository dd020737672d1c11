package report

// Use is a place in the repository that a finding touches.
type Use struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Column counts characters from 1.
	Column int    `json:"column,omitempty"`
	Effect Effect `json:"effect"`
	// What sketches the use, such as "User(placement_group_grants=…)". It holds
	// names from the SDK and never the repository's values.
	What string `json:"what,omitempty"`
	// Outcome says what will happen, such as "raises TypeError".
	Outcome     string      `json:"outcome,omitempty"`
	Suppression Suppression `json:"suppression,omitempty"`
}

// IsHit reports whether the upgrade certainly breaks the line, and nobody silenced it.
func (u Use) IsHit() bool {
	return u.Effect.Breaks() && u.Suppression == ""
}

// Effect is what an upgrade does to a use.
type Effect string

// The effects, worst first.
const (
	// Fails means that Python raises.
	Fails Effect = "fails"
	// Silent means that the line runs and means something else.
	Silent Effect = "silent"
	// Possible means that it could not be decided.
	Possible   Effect = "possible"
	Deprecated Effect = "deprecated"
)

// Breaks reports whether the effect is certain to change the program.
func (e Effect) Breaks() bool { return e == Fails || e == Silent }

// Suppression says where a use's "# wheelwatch: ignore" comment came from.
type Suppression string

// The origins of a suppression.
const (
	SuppressedInBase   Suppression = "in-base"
	SuppressedInChange Suppression = "in-change"
)
