package apidiff_test

import (
	"fmt"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func resourceHolding(name, output string) string {
	return fmt.Sprintf(`import pulumi
from . import outputs
class %[1]s(pulumi.CustomResource):
    def _internal_init(__self__, resource_name, opts=None, __props__=None):
        super().__init__('demo:index:%[1]s', resource_name, __props__, opts)
    @property
    @pulumi.getter
    def held(self) -> pulumi.Output[%[2]s]: ...
`, name, output)
}

func withRetry(retry string) files {
	outputType := func(name, field string) string {
		return fmt.Sprintf("@pulumi.output_type\nclass %s(dict):\n    @property\n    @pulumi.getter\n    def inner(self) -> %s: ...\n", name, field)
	}
	return files{
		"demo/_utilities.py": "",
		"demo/__init__.py":   "from .queue import *\nfrom .topic import *\nfrom .zone import *\nfrom . import outputs\n",
		"demo/queue.py":      resourceHolding("Queue", "'outputs.Policy'"),
		"demo/topic.py":      resourceHolding("Topic", "Sequence['outputs.Wrapper']"),
		"demo/zone.py":       resourceHolding("Zone", "'outputs.Retry'"),
		"demo/outputs.py": "import pulumi\nfrom . import outputs\n" +
			outputType("Wrapper", "'outputs.Policy'") + outputType("Policy", retry) + outputType("Retry", "int"),
	}
}

func TestReshapedOutputConcernsEachResourceThatHoldsIt(t *testing.T) {
	for newType, want := range map[string][]string{"Sequence['outputs.Retry']": {"Queue", "Topic"}, "str": nil} {
		changes, err := check(t, withRetry("'outputs.Retry'"), withRetry(newType))
		if err != nil || len(changes) != 1 {
			t.Fatalf("%s: got %+v and error %v", newType, changes, err)
		}
		var declared []string
		for _, place := range changes[0].Places {
			if place.Access == report.Declared {
				declared = append(declared, place.Owner.Name)
			}
		}
		wantSame(t, "resources for "+newType, want, declared)
	}
}
