package syntax

import (
	"strings"
	"testing"
)

// BenchmarkParse parses a generated SDK with one Parser. Each file is first
// copied to one buffer, as if just inflated there.
func BenchmarkParse(b *testing.B) {
	var sources [][]byte
	var size int64
	for _, src := range releases(b, "pulumi-gcp==8.40.0") {
		sources, size = append(sources, src), size+int64(len(src))
	}
	var parser Parser
	var buffer []byte
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		for _, src := range sources {
			buffer = append(buffer[:0], src...)
			if _, err := parser.Parse("a.py", buffer); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestGeneratedCodeCostsNoAllocations(t *testing.T) {
	src := []byte(strings.Repeat(`
@pulumi.input_type
class QueueArgs:
    def __init__(__self__, *, name: Optional[pulumi.Input[_builtins.str]] = None):
        """
        :param name: A "name" such as a\\b.
        """
        if name is not None and not opts.urn:
            pulumi.set(__self__, "name", name)
    @pulumi.getter(name="queueName")
    def name(self) -> 'outputs.Name':
        return pulumi.get(self, "name")
`, 1000))
	var parser Parser
	allocations := testing.AllocsPerRun(3, func() {
		if _, err := parser.Parse("a.py", src); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 5 {
		t.Errorf("a thousand classes took %v allocations", allocations)
	}
}
