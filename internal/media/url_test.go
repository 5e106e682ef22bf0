package media_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/media"
)

func TestAPathIsAcceptedUnlessItLeavesTheSite(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/imgs/blogs/4/7/a.jpg", "imgs/icons/a b.png", "/a.png?v=2", "/图/面.jpg"} {
		assert.NoError(t, media.CheckOptionalURL("url", &path), path)
	}
	for _, other := range []string{
		"", "/", "a.jpg", "example.com/a.jpg", "//example.com/a.jpg", "///example.com/a.jpg", `/\example.com/a.jpg`,
		" //example.com/a.jpg", "/\t/example.com/a.jpg", "javascript:alert(1)//a/b", "data:image/png,A", "/imgs/../a",
		"/imgs/%2e%2e/a", "/images/a.jpg",
	} {
		assert.Error(t, media.CheckOptionalURL("url", &other), other)
	}
}
