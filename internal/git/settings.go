package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Setting is one value of git's configuration.
type Setting struct {
	// Origin says where it was set, such as "file:.git/config".
	Origin string
	// Key has its first and last part in lower case, as in "http.https://example.com/.extraheader".
	Key   string
	Value string
}

// Settings returns all the configuration that git reads, in the order in which it does.
func (c Client) Settings(ctx context.Context) ([]Setting, error) {
	items, err := c.List(ctx, "config", "--list", "--show-origin", "-z")
	var settings []Setting
	for i := 0; i+1 < len(items); i += 2 {
		key, value, hasValue := strings.Cut(items[i+1], "\n")
		if !hasValue {
			value = "true" // that is what a key on its own means
		}
		settings = append(settings, Setting{items[i], key, value})
	}
	return settings, err
}

// With returns a client that also has these settings. They are passed in the environment, since a value may
// be a secret and other users can read a command line. Git reads them there from version 2.31 on.
func (c Client) With(settings []Setting) Client {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // the user may pass settings in the same way
	c.Env = slices.Clone(c.Env)
	for _, s := range settings {
		c.Env = append(c.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.Value))
		count++
	}
	c.Env = append(c.Env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
	return c
}
