package parallel

import "runtime"

// Cores is how many workers keep the machine busy. It is read before a server
// raises GOMAXPROCS to leave room for its other work.
var Cores = runtime.GOMAXPROCS(0)
