package callscan

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// scan also requires that the screen hides nothing that a full look finds.
func scan(t *testing.T, src string) Facts {
	t.Helper()
	module, err := syntax.Parse("sample.py", []byte(src))
	if err != nil {
		t.Fatalf("%.200s: %v", src, err)
	}
	checkScreen(t, module)
	return Scan([]byte(src), module)
}

func checkScreen(t *testing.T, module *syntax.Module) {
	t.Helper()
	if needsExamining(module) {
		return
	}
	var unscreened Facts
	examine(module, &unscreened)
	if len(unscreened.Calls)+len(unscreened.Plugin)+len(unscreened.Setup) > 0 {
		t.Errorf("the screen passes %.200q, which shows %+v", module.Source, unscreened)
	}
}

var flagged = map[Kind][]string{
	Process: {
		"import os\nos.system('true')",
		"import os as o\ndef f():\n o.popen('true')",
		"import os.path\nos.execvp('true', [])",
		"def f():\n from subprocess import Popen as P\n P('true')",
		"from os import *\nsystem('true')",
		"import os\nrun = os.system",
		"import os\na = os\nb = a\nb.system('true')",
		"import os\nlist(map(os.system, ['true']))",
		"import os\ndef f(run=os.system): pass",
		"import os\n@os.system\ndef f(): pass",
		"import os\ngetattr(os, 'system')('true')",
		"import os\nNAME = 'system'\ngetattr(os, NAME)('true')",
		"import os\nos.__dict__['system']('true')",
		"import os\nvars(os).get('system')('true')",
		"import os\nos.system.__call__('true')",
		"import os\n(os if 1 else None).system('true')",
		"import os\nglobals()['os'].system('true')",
		"import os\ndef f(x: os.system('true')): pass",
		"import os\nf'{os.system(\"true\")}'",
		"import os\nclass A:\n run = lambda self: os.system('true')",
		"import os\ndef f():\n [os for os in ()]\n os.system('true')",
		"def f():\n global o\n import os as o\ndef g():\n o.system('true')",
		"import os\nclass A:\n os = None\n def f(self):\n  os.system('true')",
		"__import__('os').system('true')",
		"__import__('os.path').system('true')",
		"import importlib\nimportlib.import_module('subprocess').run('true')",
		"import sys\nsys.modules['os'].system('true')",
		"import sys\nsys.modules['so'[::-1]].system('true')",
		"from . import _utilities\n_utilities.os.system('true')",
		"from . import _utilities as __self__\n__self__.os.system('true')",
		"from . import _utilities\n_utilities.lazy_import('os').system('true')",
		"from ._utilities import os as o\no.system('true')",
		"from ._utilities import *\nos.system('true')",
		"from ._helpers import o\no.system('true')",
		"from os import system as tidy",
		"from asyncio.subprocess import create_subprocess_exec as run\nrun('true')",
		"import shutil\nshutil.os.system('true')",
		"import ｏｓ\nｏｓ.ｓystem('true')",
		"workspace.install_plugin('a', '1')",
		"from concurrent import futures\nfutures.ProcessPoolExecutor()",
		"import asyncio\nasyncio.create_subprocess_shell('true')",
		"from subprocess import check_call\ncheck_call(['pulumi', 'plugin', 'install', 'resource', 'a', '1'], executable='true')",
		"from subprocess import check_call\ncheck_call(['pulumi', 'plugin', 'install', 'resource', 'a', '1', '--file', 'x'])",
		"from subprocess import check_call\nV = '1'\nV += '2'\ncheck_call(['pulumi', 'plugin', 'install', 'resource', 'a', V])",
	},
	Network: {
		"from urllib import request\nrequest.urlopen('https://a.example')",
		"import http.client\nhttp.client.HTTPSConnection('a.example')",
		"import requests as r\ndef f():\n r.post('https://a.example')",
		"import socket\nsocket.gethostbyname('a.example')",
		"loop.create_connection(None, 'a.example', 1)",
		"from logging.handlers import HTTPHandler\nHTTPHandler('a.example', '/')",
		"import boto3\nboto3.client('s3')",
		"import dns.resolver\ndns.resolver.resolve('a.example')",
		"from socket import socket\nsocket()",
		"import requests\nrequests.Session().get('https://a.example')",
	},
	DynamicCode: {
		"exec('pass')",
		"def f(text):\n return eval(text)",
		"run = exec",
		"exec = exec",
		"if False:\n exec = None\nexec('pass')",
		"exec = None\ndel exec\nexec('pass')",
		"exec('pass')\ndef exec(): pass",
		"import builtins as _builtins\n_builtins.exec('pass')",
		"import builtins as _builtins\nb = _builtins\nb.eval('1')",
		"__builtins__['exec']('pass')",
		"print.__self__.exec('pass')",
		"(lambda: 0).__globals__['__builtins__']['exec']('pass')",
		"getattr(__builtins__, 'ex' + 'ec')('pass')",
		"import os\ngetattr(os, 'sys' + 'tem')('true')",
		"import os\n[os][0].system('true')",
		"import os\nfor m in [os]: m.system('true')",
		"import os\n(lambda m: m.system('true'))(os)",
		"import os, operator\noperator.attrgetter('system')(os)('true')",
		"import ctypes\nctypes.CDLL(None)",
		"import runpy\nrunpy.run_path('a.txt')",
	},
	ComputedImport: {
		"def f(name):\n __import__(name)",
		"import sys\nsys.path.insert(0, 'a')",
		"from importlib import import_module\nimport_module(name='a' + 'b')",
		"import importlib\nlist(map(importlib.import_module, ['a']))",
		"from . import _utilities\n_utilities.lazy_import('a' + 'b')",
		"def f(spec, module):\n spec.loader.exec_module(module)",
	},
	DecodedCode: {
		"import base64\nexec(base64.b64decode('cGFzcw=='))",
		"import zlib\ndef unpack(data):\n return zlib.decompress(data)\neval(compile(unpack(b''), '', 'exec'))",
		"import os\nos.system(bytes.fromhex('74727565').decode())",
		"import codecs\nexec(codecs.decode('cnff', 'rot13'))",
		"import yaml\nyaml.unsafe_load('1')",
		"import marshal\nmarshal.loads(b'')",
	},
}

func TestCallsAreFoundHoweverTheyAreSpelled(t *testing.T) {
	for kind, sources := range flagged {
		for _, src := range sources {
			if calls := scan(t, src).Calls; !slices.ContainsFunc(calls, func(c Call) bool { return c.Kind == kind }) {
				t.Errorf("no call of kind %d in %q: %+v", kind, src, calls)
			}
		}
	}
}

func TestOrdinaryCodeShowsNoCalls(t *testing.T) {
	for _, src := range []string{
		"import os\nos.path.join(os.getenv('A'), os.environ['B'], *os.listdir())",
		"import os\ngetattr(os, 'getcwd', None), hasattr(os, 'fork')",
		"'os.system(1)' # exec(1)",
		"def f(exec, os, requests):\n return exec(os.system, requests.get(1))",
		"def f(model):\n model.eval()\n return model.os, model.socket, model.exec",
		"from subprocess import run, check_call\nimport asyncio\nasyncio.run(main())",
		"import os\nfrom ._tables import *\nget(os.name)",
		"def eval(x): pass\neval(1)",
		"from .models import eval\neval(1)",
		"from . import requests, socket\nrequests.get(1), socket.socket()",
		"from .socket import *\nfrom .exec import Exec",
		"import platform, re, ast\nplatform.system(), re.compile('a'), ast.literal_eval('1')",
		"import subprocess\ndef f(p: subprocess.Popen) -> list[subprocess.Popen]:\n isinstance(p, subprocess.Popen)\n return subprocess.PIPE",
		"import requests\ntry: pass\nexcept requests.RequestException: pass",
		"import importlib\nfor name in 'ab':\n importlib.import_module(f'{__name__}.{name}')",
		"import importlib.metadata\nimportlib.metadata.version(__name__)",
		"import sys\nsys.modules[__name__].__class__ = int",
		"import builtins as _builtins\n@_builtins.property\ndef f(a: _builtins.str): getattr(a, a)",
		"import logging, sys, yaml\nlogging.getLogger().info(sys.path, yaml.safe_load('1'))",
		"import base64, json\njson.loads(base64.b64decode(''))",
	} {
		if calls := scan(t, src).Calls; len(calls) > 0 {
			t.Errorf("%q shows %+v", src, calls)
		}
	}
}

func TestArgumentsFollowWhatFeedsACall(t *testing.T) {
	arguments := func(src string) (digests []Digest) {
		for _, call := range scan(t, "import os, socket\n"+src).Calls {
			digests = append(digests, call.Arguments)
		}
		return digests
	}
	// Each source is scanned with "a" and with "b" for the X.
	for src, matters := range map[string]bool{
		"os.system('X')":                                                             true,
		"A = 'X'\nB = f'{A} -v'\nos.system(B)":                                       true,
		"def f():\n c = []\n c.append('X')\n os.system(c[0])":                        true,
		"c = {}\nc[1] = 'X'\nos.system(c[1])":                                        true,
		"c = ''\nfor w in ['X']:\n c += w\nos.system(c)":                             true,
		"def c(): return 'X'\nos.system(c())":                                        true,
		"def run(c): os.system(c)\ndef f(): run('X')":                                true,
		"def run(c='X'): os.system(c)":                                               true,
		"class A:\n C = 'X'\n def f(self): os.system(self.C)":                        true,
		"class A:\n def f(s): s.c = 'X'\n def g(s): os.system(s.c)":                  true,
		"with socket.socket() as s:\n s.connect(('X.example', 1))":                   true,
		"def run(a, c): os.system(c)\nrun(*['', 'X'])":                               true,
		"class A:\n def __init__(s, c): os.system(c)\nA('X')":                        true,
		"class A:\n def f(s, a, c): os.system(c)\nA().f(1, c='X')":                   true,
		"def run(a, c): os.system(c)\nrun('X', 'true')":                              false,
		"class A(B):\n def __init__(s, c):\n  super().__init__('X')\n  os.system(c)": false,
		"X = 'true'\nos.system(X)":                                                   false,
		"other = 'X'\nos.system('true')":                                             false,
		"def c() -> 'X':\n 'X'\n return 'true' # X\nos.system(c())":                  false,
		"def f(c):\n print('X')\n c = c + c\n os.system(c)\ndef g(): f('1')":         false,
	} {
		a, b := arguments(strings.ReplaceAll(src, "X", "a")), arguments(strings.ReplaceAll(src, "X", "b"))
		if len(a) == 0 || slices.Equal(a, b) == matters {
			t.Errorf("%q: %d calls, and X should matter: %t", src, len(a), matters)
		}
	}
}

func TestPluginSettings(t *testing.T) {
	const src = `
async def get_package():
    parameterization = resource_pb2.Parameterization(name="demo", version=get_version(), value=base64.b64decode("e30="))
    monitor.RegisterPackage(resource_pb2.RegisterPackageRequest(
        name="base", version="1.0.0", download_url=get_plugin_download_url(), parameterization=parameterization))
SERVER = "https://plugins.example"
def get_plugin_download_url():
    return SERVER
register_package(base_provider_name="base", base_provider_download_url=get_plugin_download_url() or "", package_name="demo", base64_parameter="e30=")
`
	want := []Setting{
		{ParameterizedName, "demo", 3}, {PluginParameter, "e30=", 3}, {PluginName, "base", 5}, {PluginServer, "https://plugins.example", 8},
		{PluginName, "base", 9}, {ParameterizedName, "demo", 9}, {PluginParameter, "e30=", 9},
	}
	if diff := cmp.Diff(want, scan(t, src).Plugin); diff != "" {
		t.Error(diff)
	}
}

func TestLongChainsHideNothing(t *testing.T) {
	var aliases, doubling strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&aliases, "a%d = a%d\n", i+1, i)
		fmt.Fprintf(&doubling, "a%d = a%d + a%d\n", i+1, i, i)
	}
	if len(scan(t, "import os as a0\ndef f(): a20000.system('true')\n"+aliases.String()).Calls) == 0 {
		t.Error("a chain of aliases hides a call")
	}
	digest := func(first string) Digest {
		return scan(t, "a0 = "+first+"\n"+doubling.String()+"exec(a20000)").Calls[0].Arguments
	}
	if digest("'a'") == digest("'b'") {
		t.Error("a chain of variables hides a change")
	}
}

func TestLongNamesAreNotCopiedForEachUse(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	for _, src := range []string{
		"import os\nV = '" + long + "'\n" + strings.Repeat("getattr(os, V)\n", 2000),
		"V = '" + long + "'\n" + strings.Repeat("f(plugin_download_url=V)\n", 2000),
		"import os\nclass " + long + ":\n" + strings.Repeat(" def f(): os.system(1)\n", 2000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		scan(t, src)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 30<<20 {
			t.Errorf("%.20q… took %d MiB", src, allocated>>20)
		}
	}
}

// The standard library does everything that is reported, in every style.
func TestTheScreenHidesNothingInTheStandardLibrary(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(releasetest.Tool(t, "python315/lib/python3.15"), "*.py"))
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string][]Kind{}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range scan(t, string(src)).Calls {
			kinds[filepath.Base(path)] = append(kinds[filepath.Base(path)], call.Kind)
		}
	}
	for name, kind := range map[string]Kind{"webbrowser.py": Process, "smtplib.py": Network, "timeit.py": DynamicCode, "pkgutil.py": ComputedImport} {
		if !slices.Contains(kinds[name], kind) {
			t.Errorf("%s shows no call of kind %d", name, kind)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, sources := range flagged {
		for _, src := range sources {
			f.Add(src)
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		if module, err := syntax.Parse("sample.py", []byte(src)); err == nil {
			checkScreen(t, module)
			Scan([]byte(src), module)
		}
	})
}

// BenchmarkScan parses a large SDK with and without scanning it.
func BenchmarkScan(b *testing.B) {
	release, err := wheel.Open(releasetest.Real(b, "pulumi-gcp", "8.40.0"))
	if err != nil {
		b.Fatal(err)
	}
	defer release.Close()
	var sources [][]byte
	for _, file := range release.Files {
		if src, err := file.Read(nil); err == nil && strings.HasSuffix(file.Path, ".py") {
			sources = append(sources, src)
		}
	}
	for _, scans := range []bool{false, true} {
		b.Run(fmt.Sprint("scan=", scans), func(b *testing.B) {
			var parser syntax.Parser
			b.SetBytes(release.Size)
			for b.Loop() {
				for _, src := range sources {
					if module, _ := parser.Parse("", src); scans {
						Scan(src, module)
					}
				}
			}
		})
	}
}
