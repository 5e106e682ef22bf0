package media_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestRelease1sImagesStayUntilTheyLoseTheirUse(t *testing.T) {
	t.Parallel()
	old := testkit.StartRelease1(t)
	ann := old.Person("ann")
	var urls []string
	for _, name := range []string{"blog", "shop", "icon", "avatar"} {
		url := old.Value("image." + name)
		urls = append(urls, url)
		assert.Equal(t, url, upload(t, ann, []byte(ann.Fetch(url).Body)))
	}
	urls = append(urls, old.Value("image.unused"))
	ann.Must("deleteBlog(id:?)", "", publish(ann, urls[:4]...))
	letHoursPass(old.Site, 25)
	assert.Equal(t, urls, served(t, old.Site, urls...))

	ann.Must("deleteBlog(id:?)", "", old.Value("blog.noodles"))
	assert.Equal(t, urls[1:], served(t, old.Site, urls...))
}

func TestRelease2sUsesKeepTheirImagesAndItsDeletedOnesAreForgotten(t *testing.T) {
	t.Parallel()
	old := testkit.StartRelease2(t)
	cy, lent, byAddress := old.Person("cy"), old.Value("image.lent"), old.Value("image.byAddress")
	assert.Zero(t, old.Number(`SELECT count(*) FROM stored_images WHERE '/images/' || name = $1`, old.Value("image.deleted")))

	cy.Must("deleteBlog(id:?)", "", publish(cy, byAddress))
	old.Admin().Must("deleteBlog(id:?)", "", old.Value("blog.lent"))
	assert.Len(t, served(t, old.Site, lent, byAddress), 2)

	cy.Must("deleteBlog(id:?)", "", old.Value("blog.outside"))
	old.Admin().Must("deleteBlog(id:?)", "", old.Value("blog.borrowed"))
	assert.Empty(t, served(t, old.Site, lent, byAddress, old.Value("image.doomed")))
}
