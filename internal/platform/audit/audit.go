// Package audit collects what `tandian check` finds.
package audit

import (
	"fmt"
	"io"
	"time"
)

// Settling is how long a write may take to reach Redis. A difference counts
// only if it lasts longer, so that a check can run beside a busy server.
const Settling = 2 * time.Second

// Report prints and counts differences.
type Report struct {
	Out    io.Writer
	Repair bool
	// Differences counts all that were found, repaired or not.
	Differences int
	// Unmendable counts those among them that only a person can put right.
	Unmendable int
}

// Differs records a difference, and runs repair if repairs were asked for.
func (r *Report) Differs(repair func() error, format string, args ...any) error {
	r.Differences++
	line := fmt.Sprintf(format, args...)
	if r.Repair {
		if err := repair(); err != nil {
			return fmt.Errorf("repairing %s: %w", line, err)
		}
		line += " (repaired)"
	}
	_, err := fmt.Fprintln(r.Out, line)
	return err
}

// NeedsAPerson records a difference that has no repair.
func (r *Report) NeedsAPerson(format string, args ...any) error {
	r.Differences++
	r.Unmendable++
	_, err := fmt.Fprintf(r.Out, format+"\n", args...)
	return err
}
