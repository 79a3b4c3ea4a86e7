package codes

// Codes for imports. The last three are not errors: they come with a remark on one record.
const (
	// NoRecords means that an import found no record that it could read.
	NoRecords Code = "no_records"
	// NoKgaiStore means that the folder holds no shards of kgai.
	NoKgaiStore Code = "no_kgai_store"
	// BadStatusMapping means that a status word is mapped to something that is not a status.
	BadStatusMapping Code = "bad_status_mapping"
	// PurgedRecord means that a record was skipped, because its file may have text that a purge has removed.
	PurgedRecord Code = "purged_record"
	// UnknownStatus means that a record states a status whose meaning is not known.
	UnknownStatus Code = "unknown_status"
	// OutdatedRecord means that the store holds a later version of the record than the file has.
	OutdatedRecord Code = "outdated_record"
	// MissingRecord means that a record which was imported before is no longer in the folder.
	MissingRecord Code = "missing_record"
)
