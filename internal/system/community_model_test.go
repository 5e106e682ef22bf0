package system

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

// community is the social features with no stores.
type community struct {
	people []*member
	// blogs is oldest first.
	blogs []*post
}

type members map[*member]bool

type member struct {
	*testkit.Client
	phone              string
	suspended, deleted bool
	follows, blocks    members
	inbox              []*message
}

type post struct {
	id       string
	author   *member
	likers   members
	comments []*remark
	deleted  bool
}

type remark struct {
	id                string
	author            *member
	answered, deleted bool
}

// topic is what a notification is about.
type topic struct{ kind, blog, comment string }

type message struct {
	topic
	post   *post
	remark *remark
	// actors is nil for a moderator's act.
	actors members
	read   bool
}

// shown is a notification as the API gives it.
type shown struct {
	topic
	read          bool
	actors, named int
}

func newMember(client *testkit.Client, phone string) *member {
	return &member{Client: client, phone: phone, follows: members{}, blocks: members{}}
}

func isHidden(person, viewer *member) bool {
	return person != viewer && (person.suspended || person.deleted || person.blocks[viewer] || viewer.blocks[person])
}

func (m *member) tell(about topic, actor *member, blog *post, comment *remark) {
	if actor == nil {
		m.inbox = append(m.inbox, &message{topic: about})
		return
	}
	earlier := lo.Filter(m.inbox, func(told *message, _ int) bool { return told.topic == about })
	if actor == m || slices.ContainsFunc(earlier, func(told *message) bool { return told.actors[actor] }) {
		return
	}
	if latest, found := lo.Last(earlier); found && !latest.read {
		latest.actors[actor] = true
	} else {
		m.inbox = append(m.inbox, &message{topic: about, post: blog, remark: comment, actors: members{actor: true}})
	}
}

func (m *member) markRead() {
	for _, told := range m.inbox {
		told.read = true
	}
}

func (c *community) present() []*member {
	return lo.Reject(c.people, func(m *member, _ int) bool { return m.deleted })
}

func (c *community) purge(leaver *member) {
	leaver.deleted, leaver.follows = true, nil
	c.blogs = slices.DeleteFunc(c.blogs, func(blog *post) bool { return blog.author == leaver })
	for _, blog := range c.blogs {
		delete(blog.likers, leaver)
		blog.comments = slices.DeleteFunc(blog.comments, func(comment *remark) bool { return comment.author == leaver })
	}
	for _, person := range c.people {
		delete(person.follows, leaver)
		for _, told := range person.inbox {
			delete(told.actors, leaver)
		}
	}
}

func (c *community) followerCount(person *member) int {
	return lo.CountBy(c.people, func(m *member) bool { return m.follows[person] })
}

// feedOf gives each blog as JSON: its ID, its two counts, and whether the viewer likes it.
func (c *community) feedOf(viewer *member) []string {
	blogs := lo.Filter(c.blogs, func(blog *post, _ int) bool { return viewer.follows[blog.author] && !isHidden(blog.author, viewer) })
	slices.Reverse(blogs)
	return slice.Map(blogs, func(blog *post) string {
		return fmt.Sprintf("[%q,%d,%d,%t]", blog.id, len(blog.likers), len(blog.comments), blog.likers[viewer])
	})
}

func (c *community) notificationsOf(viewer *member) (list []shown, unread int) {
	for _, told := range viewer.inbox {
		visible := lo.CountBy(lo.Keys(told.actors), func(actor *member) bool { return !isHidden(actor, viewer) })
		switch {
		case told.actors != nil && visible == 0:
		case told.post != nil && (told.post.deleted || isHidden(told.post.author, viewer)):
		case told.remark != nil && told.remark.deleted:
		default:
			list = append(list, shown{topic: told.topic, read: told.read, actors: len(told.actors), named: min(visible, 3)})
		}
	}
	return list, lo.CountBy(list, func(notification shown) bool { return !notification.read })
}
