package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.NoStore: command("start one with `precedent init`, or join your team's with `precedent join URL`"),
		codes.StoreUnusable: command(
			"check that you can read and write the store's folder, and that its disk has working locks; --store or PRECEDENT_STORE names another"),
		codes.FolderInUse:    plain("name a new or empty folder"),
		codes.BadStoreFormat: command("delete that file and run `precedent init`, which keeps every decision"),
		codes.NewerVersion:   plain("upgrade precedent"),
		codes.DiskFull:       plain("make room on that disk, and try again"),
		codes.NeedsIdentity:  command("run `precedent rotate` to give this store an identity of its own; every decision is kept"),
		codes.DamagedShard:   command("run `precedent doctor --repair`: it sets the damaged part aside and restores it from the remote"),
		codes.LostLine: plain(
			"the store works again without it; read what is left of it in the store's aside or stranded folder, and record that decision again"),
		codes.NoSavedSeal: command("run `precedent doctor --repair`, which verifies the shard against the remote's seals and keeps them"),
		codes.StrandedEvents: command(
			"they return when their writer runs `precedent rotate`; if that machine is gone, run it here; to do without them, move the file away"),
		codes.DamagedImport: plain("the events before it were adopted; restore that file and import again, or join the remote that it was pushed to"),

		codes.Forked:        command("run `precedent rotate`: it records this copy's decisions again under a fresh identity, and nothing is lost"),
		codes.DamagedRemote: command("run `precedent doctor --repair` on a machine that holds these decisions, such as their writer's"),
		codes.ClockTooHigh:  plain("this writer is held back until that segment and its later ones are removed from the remote"),
		codes.ForeignFolder: plain("no client wrote that folder: remove it from the remote"),
		codes.SyncFailed:    plain("nothing is lost: mend the cause and sync again"),

		codes.CredentialsInURL:    plain("take the credentials out of the URL"),
		codes.NoCredentials:       plain("sign in to the remote, and sync again"),
		codes.AccessDenied:        plain("ask the remote's owner for access to read and write it"),
		codes.RemoteNotFound:      command("check that its drive is mounted, or name another with `precedent remote URL`"),
		codes.RemoteUnreachable:   plain("nothing is lost: check the server's address and the network, and sync again"),
		codes.RemoteMisconfigured: plain("check the remote's URL"),
	})
}
