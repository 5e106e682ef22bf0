package tuning

import (
	"sync/atomic"
	"time"
)

const (
	// pausePerWork leaves a long job a quarter of the time, however busy the server is.
	pausePerWork = 3
	maxPause     = 200 * time.Millisecond
)

var (
	// fewCores is true if one long job alone takes more than a quarter of the CPU.
	fewCores atomic.Bool
	requests atomic.Int64
)

// CountRequest notes that a request has begun to run, with +1, or has ended, with -1.
func CountRequest(change int64) { requests.Add(change) }

// Pace has a long job step aside for requests, on a machine with few cores.
type Pace struct {
	resumed time.Time
	// worked leaves out the pauses, and mayPause is how much of them the work has earned.
	worked, mayPause time.Duration
}

// NewPace starts a job's clock.
func NewPace() *Pace { return &Pace{resumed: time.Now()} }

// GiveWay waits a while if requests are running. Call it often. It returns how long the job has worked.
func (p *Pace) GiveWay() (worked time.Duration) {
	stopped := time.Now()
	stint := stopped.Sub(p.resumed)
	p.worked, p.mayPause = p.worked+stint, min(p.mayPause+pausePerWork*stint, maxPause)
	for fewCores.Load() && requests.Load() > 0 && time.Since(stopped) < p.mayPause {
		time.Sleep(2 * time.Millisecond)
	}
	p.resumed = time.Now()
	p.mayPause -= p.resumed.Sub(stopped)
	return p.worked
}
