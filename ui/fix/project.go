package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.BadProjectFile: plain(`correct the file: each line has the form key = "text", no key comes twice, and a Windows path goes in 'single quotes'`),
	})
}
