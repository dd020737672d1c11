package callscan

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
)

// unknown stands for a part of a dotted name that is computed at run time.
const unknown = "?"

// kindOf says what calling a dotted name can do. "()" in a name stands for the
// result of a call, so "socket.socket().connect" is a method of a socket.
func kindOf(name string) Kind {
	if maker, _, isMethod := strings.Cut(name, "()."); isMethod {
		return kindOf(maker)
	}
	module, member, _ := strings.Cut(name, ".")
	switch {
	case importsByName(name):
		return ComputedImport
	case member == "":
		return harmless
	case module == unknown:
		return kindInUnknownModule(member)
	case module == "" && !oneOf(bind.LastPart(member), "exec eval"):
		// Another file of the release may have imported it.
		return kindInUnknownModule(bind.LastPart(member))
	case module == "sys" && oneOf(member, "path.insert path.append path.extend meta_path.insert meta_path.append"):
		return ComputedImport
	case strings.HasPrefix(member, unknown) && isPowerful(module):
		return DynamicCode
	case startsProcess(module, member):
		return Process
	case usesNetwork(module, member):
		return Network
	case runsCode(module, member):
		return DynamicCode
	case module == "yaml" && oneOf(member, "unsafe_load unsafe_load_all UnsafeLoader"):
		return DecodedCode
	case module == "marshal" || module == "pickle" || module == "_pickle" || module == "dill" || module == "cloudpickle":
		if oneOf(member, "load loads Unpickler") {
			return DecodedCode
		}
	}
	return harmless
}

func startsProcess(module, member string) bool {
	switch module {
	case "os", "posix", "nt":
		return oneOf(member, "system popen fork forkpty startfile") ||
			hasAnyPrefix(member, "execl execv spawn posix_spawn")
	case "subprocess", "asyncio":
		return oneOf(module+"."+member, "subprocess.run subprocess.call") ||
			oneOf(bind.LastPart(member), "check_call check_output Popen getoutput getstatusoutput create_subprocess_exec create_subprocess_shell")
	case "multiprocessing":
		return oneOf(member, "Process Pool get_context")
	case "concurrent":
		return bind.LastPart(member) == "ProcessPoolExecutor"
	case "pty":
		return oneOf(member, "spawn fork")
	case "webbrowser":
		return hasAnyPrefix(member, "open get")
	case "pip":
		return strings.HasSuffix(member, "main")
	case "distutils":
		return member == "spawn.spawn"
	case "_posixsubprocess", "_winapi", "pexpect", "sh", "plumbum":
		return true
	}
	return false
}

func usesNetwork(module, member string) bool {
	switch module {
	case "socket", "_socket":
		return oneOf(member, "socket SocketType create_connection create_server getaddrinfo gethostbyname gethostbyname_ex gethostbyaddr")
	case "ssl":
		return member == "get_server_certificate"
	case "asyncio":
		return oneOf(member, "open_connection open_unix_connection start_server")
	case "urllib":
		return oneOf(strings.TrimPrefix(member, "request."), "urlopen urlretrieve build_opener Request OpenerDirector URLopener FancyURLopener")
	case "http":
		return oneOf(member, "client.HTTPConnection client.HTTPSConnection server.HTTPServer server.ThreadingHTTPServer")
	case "xmlrpc":
		return oneOf(member, "client.ServerProxy client.Server")
	case "logging":
		return oneOf(strings.TrimPrefix(member, "handlers."), "HTTPHandler SocketHandler DatagramHandler SMTPHandler")
	case "multiprocessing":
		return oneOf(member, "connection.Client connection.Listener")
	case "boto3":
		return oneOf(bind.LastPart(member), "client resource Session")
	case "dns":
		return hasAnyPrefix(member, "resolver.resolve resolver.query resolver.Resolver query.")
	case "grpc":
		return strings.HasSuffix(member, "secure_channel")
	case "requests", "httpx", "aiohttp", "urllib3", "httplib2", "pycurl", "websocket", "websockets", "paramiko",
		"ftplib", "smtplib", "poplib", "imaplib", "telnetlib", "socketserver":
		return oneOf(bind.LastPart(member), "get post put patch delete head options request stream "+
			"session Session Client AsyncClient ClientSession PoolManager ProxyManager HTTPConnectionPool HTTPSConnectionPool "+
			"connection_from_url Http Curl connect create_connection WebSocket WebSocketApp SSHClient Transport "+
			"FTP FTP_TLS SMTP SMTP_SSL POP3 POP3_SSL IMAP4 IMAP4_SSL Telnet TCPServer ThreadingTCPServer UDPServer")
	}
	return false
}

func runsCode(module, member string) bool {
	switch module {
	case "builtins":
		return member == "exec" || member == "eval"
	case "runpy":
		return oneOf(member, "run_path run_module")
	case "types":
		return oneOf(member, "FunctionType LambdaType CodeType")
	case "code":
		return hasAnyPrefix(member, "interact Interactive")
	case "timeit", "cProfile", "profile", "pdb":
		return oneOf(member, "timeit repeat Timer run runctx runeval")
	case "ctypes":
		return hasAnyPrefix(member, "CDLL PyDLL WinDLL OleDLL CFUNCTYPE cdll. pydll. windll. oledll. pythonapi.")
	case "cffi":
		return member == "FFI"
	case "site":
		return oneOf(member, "addsitedir addpackage")
	case "importlib":
		return strings.HasSuffix(member, "FileLoader") || member == "util.spec_from_file_location"
	case "imp":
		return strings.HasPrefix(member, "load_")
	case "zipimport":
		return member == "zipimporter"
	}
	return false
}

// importsByName reports whether a function imports the module that its first
// argument names. The generator has put its lazy_import in several places.
func importsByName(name string) bool {
	return oneOf(name, "builtins.__import__ importlib.__import__ importlib.import_module pkgutil.resolve_name pydoc.locate") ||
		codegen.IsLazyImport(bind.LastPart(name))
}

// kindInUnknownModule judges a member of a module whose name is computed, by
// names that mean the same wherever they occur.
func kindInUnknownModule(member string) Kind {
	switch member {
	case "system", "popen", "Popen", "check_call", "check_output":
		return Process
	case "urlopen", "urlretrieve", "create_connection":
		return Network
	case "exec", "eval":
		return DynamicCode
	}
	return harmless
}

// kindOfMethod judges a method of any object, by names that only loaders, event
// loops and Pulumi's workspaces have.
func kindOfMethod(method string) Kind {
	switch method {
	case "exec_module", "load_module":
		return ComputedImport
	case "subprocess_exec", "subprocess_shell", "install_plugin":
		return Process
	case "create_connection", "create_datagram_endpoint", "sock_connect":
		return Network
	}
	return harmless
}

// isWatched reports whether kindOf knows any member of a top-level module.
func isWatched(module string) bool {
	switch module {
	case "asyncio", "multiprocessing", "pty", "webbrowser", "pip", "distutils", "_posixsubprocess", "_winapi", "pexpect", "sh", "plumbum",
		"_socket", "ssl", "urllib", "http", "xmlrpc", "grpc", "requests", "httpx", "aiohttp", "urllib3", "httplib2", "pycurl",
		"websocket", "websockets", "paramiko", "ftplib", "smtplib", "poplib", "imaplib", "telnetlib", "socketserver",
		"runpy", "types", "code", "timeit", "cProfile", "profile", "pdb", "cffi", "site", "imp", "zipimport", "pkgutil", "pydoc",
		"marshal", "pickle", "_pickle", "dill", "cloudpickle", "setuptools", "concurrent", "logging", "boto3", "dns", "yaml":
		return true
	}
	return isPowerful(module)
}

// isPowerful reports whether merely holding a module, or picking a member of it
// by a computed name, is a way to hide a call.
func isPowerful(module string) bool {
	switch module {
	case "os", "posix", "nt", "subprocess", "socket", "builtins", "importlib", "ctypes":
		return true
	}
	return false
}

// isReexported reports whether an attribute of a module is taken to be the
// standard module of that name, as in _utilities.os.
func isReexported(attribute string) bool {
	switch attribute {
	case "os", "_os", "subprocess", "socket", "builtins", "_builtins", "importlib", "ctypes", "sys", "_sys", "asyncio", "urllib":
		return true
	}
	return false
}

// makesClient reports whether the methods of a call's result reach as far as the
// call does. A response's methods do not.
func makesClient(name string) bool {
	last := bind.LastPart(name)
	isClass := isCapitalized(last) && last != "Request"
	return !strings.Contains(name, "()") && kindOf(name) != harmless &&
		(isClass || oneOf(last, "socket session create_connection build_opener connect"))
}

// decodes reports whether a function or method turns unreadable data into text or code.
func decodes(function string) bool {
	return oneOf(function, "b64decode urlsafe_b64decode standard_b64decode b32decode b32hexdecode b16decode a85decode b85decode z85decode "+
		"decodebytes a2b_base64 a2b_hex unhexlify fromhex decompress decrypt")
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func oneOf(word, words string) bool {
	for candidate := range strings.SplitSeq(words, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}

func hasAnyPrefix(word, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}
