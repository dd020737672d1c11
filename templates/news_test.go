package templates_test

import (
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/templates"
)

func TestNewsNamesEachMemberOfAUsedResourceOnce(t *testing.T) {
	comment := templates.Comment(concluded(clean("pulumi-demo", deprecation(), deprecation())), pullRequest)
	if !strings.Contains(comment, "1 new, 1 deprecated") || !strings.Contains(comment, "- `Vpc` deprecates `label`; gains `ipv6`\n") {
		t.Errorf("got:\n%s", comment)
	}
	if strings.Contains(comment, "Zone") {
		t.Errorf("a resource that the code does not use is named:\n%s", comment)
	}
}
