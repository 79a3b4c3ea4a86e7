package codes

// Codes for the store on disk.
const (
	// NoStore means that the folder holds no store.
	NoStore Code = "no_store"
	// StoreUnusable means that the store's folder cannot be made, read, locked or written.
	StoreUnusable Code = "store_unusable"
	// FolderInUse means that a new store was asked for in a folder that holds other files.
	FolderInUse Code = "folder_in_use"
	// BadStoreFormat means that store.json is damaged.
	BadStoreFormat Code = "bad_store_format"
	// NewerVersion means that a newer version of the program wrote the store, or a seal.
	NewerVersion Code = "newer_version"
	// DiskFull means that a disk has no room for a write.
	DiskFull Code = "disk_full"
	// NeedsIdentity means that the store was copied from another machine or user, or has lost its identity or key.
	NeedsIdentity Code = "needs_identity"
	// DamagedShard means that a line of a local shard fails verification.
	DamagedShard Code = "damaged_shard"
	// LostLine means that a repair found no good copy of a damaged line.
	LostLine Code = "lost_line"
	// NoSavedSeal means that the store has no seal for the newest event of a teammate's shard.
	NoSavedSeal Code = "no_saved_seal"
	// StrandedEvents means that a file that was set aside holds events which the log lacks.
	StrandedEvents Code = "stranded_events"
	// DamagedImport means that a shard that is being imported has an invalid event.
	DamagedImport Code = "damaged_import"
)
