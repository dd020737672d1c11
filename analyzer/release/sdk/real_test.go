package sdk_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

func TestAGeneratedResourceOfEachEra(t *testing.T) {
	for _, version := range []string{"3.1.1", "3.2.0", "4.14.0", "4.18.3"} {
		t.Run(version, func(t *testing.T) {
			api := sdk.Open(wheeltest.Open(t, releasetest.Real(t, "pulumi-random", version)))
			symbol, _ := resolve(api, "pulumi_random.RandomPassword")
			class := symbol.Class
			if class.Kind != sdk.Resource || class.Resource.Token != "random:index/randomPassword:RandomPassword" {
				t.Errorf("kind %d and token %q", class.Kind, class.Resource.Token)
			}
			params := api.Constructor(class).Params
			if params[0].Name != "resource_name" || params[1].Name != "opts" || params.Named(codegen.PropsVariable) != nil {
				t.Errorf("parameters are %+v", params)
			}
			if !params.Named("length").Required || params.Keyed("minLower").Required {
				t.Error("length alone should be required")
			}
			if result, _ := api.Attribute(class, "result"); result.Type.Kind != sdk.Str || !result.Type.Output {
				t.Errorf("result is %+v", result.Type)
			}
			if state := api.Method(class, "get").Params.Keyed("minUpper"); state.Name != "min_upper" {
				t.Errorf("minUpper is %s in the state", state.Name)
			}
			args, _ := api.Resolve(class.Resource.Args)
			if hasOverload := version != "3.1.1"; hasOverload != (args.Class != nil) {
				t.Errorf("the Args class is %v", args.Ref)
			}
		})
	}
}

func TestFunctionsTypesAndConfigOfEachEra(t *testing.T) {
	for _, version := range []string{"3.5.0", "4.8.0", "5.13.0"} {
		t.Run(version, func(t *testing.T) {
			api := sdk.Open(wheeltest.Open(t, releasetest.Real(t, "pulumi-linode", version)))
			for name, isOutput := range map[string]bool{"get_domain_record": false, "get_domain_record_output": true} {
				symbol, _ := api.Lookup("pulumi_linode", name)
				function := symbol.Function
				field, _ := api.Attribute(api.ClassOf(function.Result), "ttl_sec")
				if function.Token == "" || function.Result.Output != isOutput || function.Params.Keyed("domainId") == nil || field.Wire != "ttlSec" {
					t.Errorf("%s is %+v", name, function)
				}
			}

			cluster, _ := api.Lookup("pulumi_linode", "LkeCluster")
			pool := api.ClassOf(cluster.Class.Init.Params.Named("pools").Type.Elem)
			if pool.Ref != (sdk.Ref{Module: "pulumi_linode._inputs", Name: "LkeClusterPoolArgs"}) || !pool.Init.Params.Named("type").Required {
				t.Errorf("a pool is %+v", pool)
			}

			config := api.Config("pulumi_linode")
			key, _ := resolve(api, "pulumi_linode.config.api_version")
			if config.Namespace != "linode" || config.Keys.Keyed("apiVersion") == nil || key.Variable.Default != `get_env("LINODE_API_VERSION")` {
				t.Errorf("config is %+v, and api_version %+v", config, key.Variable)
			}
		})
	}
}

// BenchmarkModel reads a whole release, and reports the heap that its model keeps.
func BenchmarkModel(b *testing.B) {
	release := wheeltest.Open(b, releasetest.Real(b, "pulumi-gcp", "7.25.0"))
	b.SetBytes(release.Size)
	before := liveHeap()
	var api *sdk.API
	for b.Loop() {
		api = sdk.Open(release)
		api.Load(api.Modules())
	}
	b.ReportMetric(float64(liveHeap()-before)/(1<<20), "MB-kept")
	if !slices.Equal(api.Roots(), []string{"pulumi_gcp"}) {
		b.Errorf("roots are %v", api.Roots())
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
