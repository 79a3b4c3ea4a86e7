package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.CannotFetchModel: command("check the network and try again, or get the model in another way and run `precedent meaning on FOLDER`"),
		codes.CannotKeepModel:  plain("check the disk's free space and the folder's permissions, or set PRECEDENT_HOME to a folder that you can write to"),
		codes.BadModel:         plain("give a folder with the config.json, vocab.txt and model.safetensors of a model such as sentence-transformers/all-MiniLM-L6-v2"),
		codes.DamagedModel:     command("run `precedent meaning on` to download it again, or `precedent meaning on FOLDER` to copy it"),
		codes.MeaningOff:       command("run `precedent meaning on`"),
	})
}
