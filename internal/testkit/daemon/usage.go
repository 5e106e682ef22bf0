package daemon

import (
	"time"

	"github.com/prometheus/procfs"
)

// PeakMemory is the most bytes that a running process has had resident.
func PeakMemory(pid int) (uint64, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	status, err := process.NewStatus()
	return status.VmHWM, err
}

// CPUTime is what some processes, and the children they have reaped, have used.
// One that has ended counts as zero.
func CPUTime(pids ...int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range pids {
		if process, err := procfs.NewProc(pid); err == nil {
			stat, _ := process.Stat()
			total += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * tick
		}
	}
	return total
}
