// Package background starts this program again, in a process that outlives the one that started it.
package background

import (
	"os"
	"os/exec"
)

// Start runs this executable with some arguments in the folder dir, and returns at once. Nobody reads
// what the new process prints, so it must leave its outcome in the store.
func Start(dir string, args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	for _, way := range waysToDetach() {
		child := exec.Command(program, args...)
		child.Dir, child.SysProcAttr = dir, way
		if err = child.Start(); err == nil {
			go func() { _ = child.Wait() }()
			break
		}
	}
	return err
}
