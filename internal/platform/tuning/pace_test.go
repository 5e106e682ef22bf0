package tuning

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALongJobGivesWayOnlyToRequestsOnFewCoresAndKeepsAQuarterOfTheTime(t *testing.T) {
	for _, machine := range []struct {
		fewCores bool
		requests int64
		takes    time.Duration
	}{{true, 0, time.Second}, {false, 1, time.Second}, {true, 1, 4 * time.Second}} {
		fewCores.Store(machine.fewCores)
		CountRequest(machine.requests)
		synctest.Test(t, func(t *testing.T) {
			began, pace := time.Now(), NewPace()
			for range 100 {
				time.Sleep(10 * time.Millisecond) // The clock is synctest's, so this only stands for work.
				pace.GiveWay()
			}
			assert.Equal(t, machine.takes, time.Since(began), machine)
			assert.Equal(t, time.Second, pace.GiveWay(), machine)
		})
		CountRequest(-machine.requests)
	}
}
