package shop

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// A map is a Redis GEO set of one type's shops, or of all. A member is
// "ID,LATITUDE,LONGITUDE", since Redis rounds the position that it keeps.
const (
	allTypes = 0
	// mapError is more than that rounding, in metres.
	mapError = 2
	// mapLatitude is where searches move to SQL, short of where GEO ends.
	mapLatitude  = 80
	buildTimeout = 30 * time.Second
)

var (
	//go:embed near.lua
	nearSource string
	near       = kv.NewScript(nearSource)
	//go:embed unveil.lua
	unveilSource string
	unveil       = kv.NewScript(unveilSource)
)

func (s *Service) mapKey(typeID int64) string { return s.redis.Key(fmt.Sprintf("map:{%d}", typeID)) }

// DropMaps discards the maps that show these types, and any being built.
func (s *Service) DropMaps(tx *outbox.Tx, typeIDs ...int64) {
	for _, typeID := range append(typeIDs, allTypes) {
		tx.Drop(s.mapKey(typeID)+":lease", s.mapKey(typeID))
	}
}

// searchMap reports false if SQL must answer. A missing map is built meanwhile.
func (s *Service) searchMap(ctx context.Context, ofType *int64, at Location, meters float64) ([]candidate, bool) {
	typeID := int64(allTypes)
	if ofType != nil {
		typeID = *ofType
	}
	// GEO can miss what lies across the date line.
	southWest, northEast := at.box(meters + mapError)
	offMap := math.Abs(at.Latitude) > mapLatitude || southWest.Longitude > northEast.Longitude
	if ofType != nil && typeID == allTypes || offMap || !s.redis.IsCurrent() {
		return nil, false
	}
	reply, err := near.Run(ctx, s.redis, []string{s.mapKey(typeID)}, at.Longitude, at.Latitude, meters+mapError)
	if err != nil {
		return nil, false
	}
	members, err := reply.StringSlice()
	if err != nil && s.mapping.CompareAndSwap(false, true) {
		go func() {
			defer s.mapping.Store(false)
			ctx, cancel := context.WithTimeout(job.Background(context.Background()), buildTimeout)
			defer cancel()
			_ = s.buildMap(ctx, typeID) // a later search tries again
		}()
	}
	return slice.Map(members, parseMember), err == nil
}

func (s *Service) buildMap(ctx context.Context, typeID int64) error {
	token, key := rand.Text(), s.mapKey(typeID)
	lease, draft := key+":lease", key+":draft:"+token
	won, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.BoolCmd { return pipe.SetNX(ctx, lease, token, buildTimeout) })
	if err != nil || !won.Val() {
		return err
	}
	shops, err := s.shopsToMap(ctx, typeID)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(shops, 1000) {
		points := slice.Map(chunk, func(c candidate) *redis.GeoLocation {
			return &redis.GeoLocation{Name: c.member(), Latitude: c.Latitude, Longitude: c.Longitude}
		})
		err := s.redis.Run(ctx, func(pipe redis.Pipeliner) {
			pipe.GeoAdd(ctx, draft, points...)
			pipe.Expire(ctx, draft, kv.MaxTTL)
		})
		if err != nil {
			return err
		}
	}
	if len(shops) > 0 {
		_, err = unveil.Run(ctx, s.redis, []string{key, lease, draft}, token, len(shops))
	}
	return err
}

func (s *Service) shopsToMap(ctx context.Context, typeID int64) ([]candidate, error) {
	return store.Select[candidate](store.Unprepared(ctx), s.db,
		`SELECT id, latitude, longitude FROM shops WHERE type_id = $1 OR $1 = 0`, typeID)
}

func (c candidate) member() string { return fmt.Sprintf("%d,%v,%v", c.ID, c.Latitude, c.Longitude) }

func parseMember(member string) (c candidate) {
	id, rest, _ := strings.Cut(member, ",")
	latitude, longitude, _ := strings.Cut(rest, ",")
	c.ID, _ = strconv.ParseInt(id, 10, 64)
	c.Latitude, _ = strconv.ParseFloat(latitude, 64)
	c.Longitude, _ = strconv.ParseFloat(longitude, 64)
	return c
}

func (s *Service) auditMaps(ctx context.Context, report *audit.Report) error {
	typeIDs, err := s.db.Ent().ShopType.Query().IDs(ctx)
	if err != nil {
		return err
	}
	for _, typeID := range append(typeIDs, allTypes) {
		differs, err := audit.Lasts(func() (bool, error) { return s.mapDiffers(ctx, typeID) })
		if err == nil && differs {
			drop := func() error { return s.redis.Delete(ctx, s.mapKey(typeID)) }
			err = report.Differs(drop, "map %d: Redis differs from SQL", typeID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) mapDiffers(ctx context.Context, typeID int64) (bool, error) {
	mapped, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.StringSliceCmd { return pipe.ZRange(ctx, s.mapKey(typeID), 0, -1) })
	if err != nil || len(mapped.Val()) == 0 {
		return false, err
	}
	shops, err := s.shopsToMap(ctx, typeID)
	members := slice.Map(shops, candidate.member)
	slices.Sort(members)
	slices.Sort(mapped.Val())
	return !slices.Equal(members, mapped.Val()), err
}
