package specifier

import "testing"

func TestEndsBelow(t *testing.T) {
	for sets, want := range map[[2]Set]bool{
		{">=3,<3.140", ">=3.165,<4"}: true, {"<4", "~=4.0"}: true, {"<=4", ">=4"}: false,
		{">=3,<4", ">=3.165"}: false, {"<2 || >=5", ">=3"}: false, {"", ">=3"}: false,
	} {
		if got := sets[0].EndsBelow(sets[1]); got != want {
			t.Errorf("%q: got %v", sets, got)
		}
	}
}
