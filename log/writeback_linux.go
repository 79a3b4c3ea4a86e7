package log

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback asks the system to start writing a file's new bytes to the disk, and does not wait. The file
// must still be synced, but that then has little left to do.
func startWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // Sync reports any failure to write
}
