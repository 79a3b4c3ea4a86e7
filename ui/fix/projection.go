package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.IndexRebuilt:     fixed(Words{CLI: "run the command again", MCP: "call the tool again", UI: "try again"}),
		codes.CannotBuildIndex: plain("check the disk's free space and the folder's permissions; no decision is lost, since the index is made from the log"),
		codes.IndexDiffers:     command("run `precedent rebuild`"),
		codes.CannotReplayLog:  plain("check the disk's free space"),
	})
}
