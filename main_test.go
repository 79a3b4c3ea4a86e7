package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on the PATH as precedent, so the tests run real processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"precedent": main})
}
