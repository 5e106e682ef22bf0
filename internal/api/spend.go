package api

import (
	"context"

	"github.com/tandian/tandian/internal/platform/actor"
)

// Work is priced in points, which graph/schema/cost.graphqls explains, and is paid from the allowance of requests.
const (
	pointsPerRequest = 2_500
	// pointsPerQueryByte is the price of parsing and validating a text that is not cached.
	pointsPerQueryByte = 1
	// maxReadingPoints caps that price, since the limit on tokens caps the work.
	maxReadingPoints = 50_000
	// answerBytesPerPoint is the price of compressing and sending an answer.
	answerBytesPerPoint = 50
)

// spend counts the whole requests that the points add up to. A usual screen adds up to none.
func (s *Server) spend(ctx context.Context, by actor.Actor, points int) error {
	if points < pointsPerRequest {
		return nil
	}
	return s.count(ctx, requests, by, points/pointsPerRequest)
}
