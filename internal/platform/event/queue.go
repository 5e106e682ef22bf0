package event

import (
	"context"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/store"
)

// givenUpLife is how long a consumer that may give up keeps its work, whether given up or paused.
const givenUpLife = 30 * 24 * time.Hour

// Queue is the queued consumers of one instance. Their work is rows in SQL, so
// it outlives a crash, and any instance may do it.
type Queue struct {
	db        *store.DB
	consumers map[string]*consumer
}

// NewQueue returns a Queue with no consumers.
func NewQueue(db *store.DB) *Queue { return &Queue{db: db, consumers: map[string]*consumer{}} }

func (q *Queue) add(c *consumer) {
	if q.consumers[c.Name] != nil {
		panic("two consumers are named " + c.Name)
	}
	q.consumers[c.Name] = c
}

// Jobs run the consumers. Each has workers of its own, so a slow one delays no other.
func (q *Queue) Jobs() []job.Job {
	jobs := []job.Job{{Name: "prune events", Every: time.Hour, Pass: q.prune}}
	for _, c := range q.consumers {
		worker := job.Job{Name: c.Name, Wake: c.due, Timeout: c.Timeout + settleTime, Pass: c.work}
		jobs = append(jobs, slices.Repeat([]job.Job{worker}, max(c.Workers, 1))...)
		// This is one look at an index, however long the backlog. The first worker wakes the next if there is more.
		jobs[len(jobs)-1].When = `(SELECT min(due_at) FROM events WHERE consumer = ` + pq.QuoteLiteral(c.Name) + `) <= $1`
	}
	return jobs
}

func (q *Queue) prune(ctx context.Context) error {
	var mayGiveUp []string
	for name, c := range q.consumers {
		if c.GiveUpAfter > 0 {
			mayGiveUp = append(mayGiveUp, name)
		}
	}
	_, err := q.db.Write(ctx, `DELETE FROM events WHERE occurred_at < $1 AND (due_at IS NULL OR consumer = ANY($2))`,
		time.Now().Add(-givenUpLife).UnixMicro(), mayGiveUp)
	return err
}

// Resend gives one more attempt to the work that a consumer gave up, and says
// how many events that is. The consumer need not be one of this process's.
func (q *Queue) Resend(ctx context.Context, consumer string) (int, error) {
	count, err := q.db.Write(ctx, `UPDATE events SET due_at = $1 WHERE consumer = $2 AND due_at IS NULL`, time.Now().UnixMicro(), consumer)
	return int(count), err
}
