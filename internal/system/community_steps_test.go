package system

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// try sends a mutation to the servers in turn, until one answers. Every step is safe to repeat.
func (s *stormyTown) try(client *testkit.Client, call, selection string, values ...any) testkit.Answer {
	return until(s.t, func() testkit.Answer {
		s.turn++
		return client.At(s.servers[s.turn%2].URL).Try(call, selection, values...)
	})
}

// succeed is try for what the model allows. A server that was killed before it could drop a cached block or
// suspension leaves that to a job, so a refusal may last a moment. No fault of Redis excuses one.
func (s *stormyTown) succeed(client *testkit.Client, call, selection string, values ...any) testkit.Answer {
	for giveUp := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		answer := s.try(client, call, selection, values...)
		if answer.Code() == "" {
			return answer
		}
		require.True(s.t, s.crashed && time.Now().Before(giveUp), "%s: %s", call, answer.Body)
	}
}

func (s *stormyTown) must(client *testkit.Client, call string, values ...any) {
	s.succeed(client, call, "", values...)
}

// attempt sends a mutation, which must be refused unless it is allowed.
func (s *stormyTown) attempt(allowed bool, by *member, call string, values ...any) bool {
	if allowed {
		s.must(by.Client, call, values...)
	} else {
		require.Contains(s.t, []string{"NOT_FOUND", "BLOCKED"}, s.try(by.Client, call, "", values...).Code(), call)
	}
	return allowed
}

// remove accepts NOT_FOUND, which follows an attempt whose answer was lost.
func (s *stormyTown) remove(client *testkit.Client, call, id string) {
	testkit.Eventually(s.t, call, func() bool { return slices.Contains([]string{"", "NOT_FOUND"}, s.try(client, call, "", id).Code()) })
}

func (s *stormyTown) step() {
	by := pick(s.random, lo.Reject(s.present(), func(m *member, _ int) bool { return m.suspended }))
	other := pick(s.random, lo.Without(s.present(), by))
	switch roll := s.random.IntN(100); {
	case roll < 8 || len(s.blogs) == 0:
		const call = `publishBlog(input:{title:"Noodles", content:"Good."}, idempotencyKey:?)`
		id := s.succeed(by.Client, call, "blog{id}", strconv.Itoa(s.turn)).Payload().Get("blog.id").Str
		s.blogs = append(s.blogs, &post{id: id, author: by, likers: members{}})
	case roll < 26:
		if s.attempt(!isHidden(other, by), by, "followUsers(ids:[?])", other.ID) {
			by.follows[other] = true
			other.tell(topic{kind: "FOLLOWED"}, by, nil, nil)
		}
	case roll < 30:
		s.must(by.Client, "unfollowUsers(ids:[?])", other.ID)
		delete(by.follows, other)
	case roll < 33:
		s.must(by.Client, "blockUser(id:?)", other.ID)
		by.blocks[other] = true
		delete(by.follows, other)
		delete(other.follows, by)
	case roll < 39:
		s.must(by.Client, "unblockUser(id:?)", other.ID)
		delete(by.blocks, other)
	case roll < 42:
		s.toggleSuspension(other)
	default:
		s.stepOnBlog(by, pick(s.random, s.blogs))
	}
}

// toggleSuspension keeps at most two people suspended.
func (s *stormyTown) toggleSuspension(person *member) {
	if suspended := lo.Filter(s.present(), func(m *member, _ int) bool { return m.suspended }); len(suspended) == 2 {
		person = pick(s.random, suspended)
	}
	person.suspended = !person.suspended
	if person.suspended {
		person.tell(topic{kind: "SUSPENDED"}, nil, nil, nil)
	}
	s.must(s.admin, "suspendUser(id:?, until:?)", person.ID, lo.Ternary(person.suspended, new(time.Now().Add(time.Hour)), nil))
}

func (s *stormyTown) stepOnBlog(by *member, blog *post) {
	visible := !isHidden(blog.author, by)
	switch roll := s.random.IntN(100); {
	case roll < 42:
		if s.attempt(visible, by, "likeBlog(id:?)", blog.id) {
			blog.likers[by] = true
			blog.author.tell(topic{kind: "LIKED", blog: blog.id}, by, blog, nil)
		}
	case roll < 55:
		if s.attempt(visible, by, "unlikeBlog(id:?)", blog.id) {
			delete(blog.likers, by)
		}
	case roll < 58:
		s.remove(s.admin, "deleteBlog(id:?)", blog.id)
		blog.deleted, s.blogs = true, lo.Without(s.blogs, blog)
		blog.author.tell(topic{kind: "CONTENT_REMOVED"}, nil, nil, nil)
	case roll < 65 && len(blog.comments) > 0:
		// Whether a reply to a deleted comment is told depends on when the consumer ran.
		if comment := pick(s.random, blog.comments); !comment.answered {
			s.remove(s.admin, "deleteComment(id:?)", comment.id)
			comment.deleted, blog.comments = true, lo.Without(blog.comments, comment)
			comment.author.tell(topic{kind: "CONTENT_REMOVED"}, nil, nil, nil)
		}
	case visible:
		s.comment(by, blog)
	}
}

func (s *stormyTown) comment(by *member, blog *post) {
	parents := lo.Reject(blog.comments, func(c *remark, _ int) bool { return isHidden(c.author, by) })
	parent := pick(s.random, append(parents, nil))
	var parentID *string
	if parent != nil {
		parent.answered, parentID = true, &parent.id
	}
	const call = `addComment(input:{blogId:?, replyToId:?, content:"Quite."}, idempotencyKey:?)`
	answer := s.succeed(by.Client, call, "commentEdge{node{id}}", blog.id, parentID, strconv.Itoa(s.turn))
	comment := &remark{id: answer.Payload().Get("commentEdge.node.id").Str, author: by}
	blog.comments = append(blog.comments, comment)
	if parent != nil {
		parent.author.tell(topic{"REPLIED", blog.id, comment.id}, by, blog, comment)
	}
	if parent == nil || parent.author != blog.author {
		blog.author.tell(topic{"COMMENTED", blog.id, comment.id}, by, blog, comment)
	}
}

// leave starts again when a fault has cost the login code. Emptying Redis ends the wait for another.
func (s *stormyTown) leave(person *member) {
	testkit.Eventually(s.t, "an account's deletion", func() bool {
		code := s.try(person.Client, "sendLoginCode(phone:?)", "devCode", person.phone).Payload().Get("devCode").Str
		if outcome := s.try(person.Client, "deleteAccount(code:?)", "", code).Code(); outcome == "" || outcome == "UNAUTHENTICATED" {
			return true
		}
		require.NoError(s.t, s.flush())
		return false
	})
	s.purge(person)
}
