// Package tuning sets up Go's runtime for a server that mostly answers small
// requests, and now and then does a long job on a large object.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// Together these let the heap grow by about 64 MB, plus 10% of its size, between
// collections: seldom while it is small, and without doubling a large one. The
// ballast is never touched, so it takes no memory.
const (
	ballast   = 640 << 20
	gcPercent = 10
	// tightPercent holds while a large job runs, so that garbage adds little to its peak.
	tightPercent = 4
)

var state struct {
	sync.Mutex
	ownsGC, ownsProcs bool
	largeJobs         int
}

// Start tunes what the operator's variables have left unset, until stop is called.
func Start() (stop func()) {
	state.Lock()
	defer state.Unlock()
	state.ownsGC = os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == ""
	state.ownsProcs = os.Getenv("GOMAXPROCS") == ""
	fewCores.Store(runtime.GOMAXPROCS(0) < 4)
	if !state.ownsGC {
		return func() {}
	}
	weight, before := make([]byte, ballast), debug.SetGCPercent(gcPercent)
	return func() {
		debug.SetGCPercent(before)
		runtime.KeepAlive(weight)
	}
}

// Large runs a job that takes tens of megabytes, and computes for long without waiting.
// Go would let it hold one of the few threads that run requests, so it gets one of its own.
func Large(job func()) {
	count(+1)
	defer count(-1)
	// Free pages are seldom in one piece, so a large object would add to them and not reuse them.
	debug.FreeOSMemory()
	defer debug.FreeOSMemory()
	job()
}

// IsLargeRunning reports whether a job of Large is in progress.
func IsLargeRunning() bool {
	state.Lock()
	defer state.Unlock()
	return state.largeJobs > 0
}

func count(jobs int) {
	state.Lock()
	defer state.Unlock()
	state.largeJobs += jobs
	switch {
	case state.ownsProcs && state.largeJobs > 0:
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + jobs)
	case state.ownsProcs:
		runtime.SetDefaultGOMAXPROCS() // Go then follows the container's CPU limit again.
	}
	switch {
	case state.ownsGC && state.largeJobs > 0:
		debug.SetGCPercent(tightPercent)
	case state.ownsGC:
		debug.SetGCPercent(gcPercent)
	}
}
