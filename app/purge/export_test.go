package purge

import (
	"precedent/log"
	"precedent/remote"
)

// InjectFaults makes purges and moves use this disk and these buckets, until undo is called.
func InjectFaults(faulty log.Disk, wrap func(remote.Bucket) remote.Bucket) (undo func()) {
	diskBefore, wrapBefore := disk, wrapBucket
	disk, wrapBucket = faulty, wrap
	return func() { disk, wrapBucket = diskBefore, wrapBefore }
}
