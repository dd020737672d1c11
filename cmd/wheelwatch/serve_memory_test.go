package main

import "testing"

func TestTheServersMemoryFitsItsCgroup(t *testing.T) {
	for _, test := range []struct{ setting, cgroup, budget, softLimit int64 }{
		{768, 0, 768, 896},
		{768, 2048, 768, 896},
		{768, 512, 384, 448},
		{4096, 2048, 1536, 1664},
	} {
		budget, softLimit := memoryLimits(test.setting*mebibyte, test.cgroup*mebibyte)
		if budget != test.budget*mebibyte || softLimit != test.softLimit*mebibyte {
			t.Errorf("%+v: a budget of %d MiB and a soft limit of %d", test, budget/mebibyte, softLimit/mebibyte)
		}
	}
}
