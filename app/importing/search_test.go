package importing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/app/importing"
)

// adrQuestions are model-labelled: each line is the start of the right record's file name, and a
// question that someone new to the project might type.
var adrQuestions = map[string]string{
	"govuk-aws": `0007 what happens to signed certificates if we lose the puppetmaster?
0008 why does the puppetmaster run its own database instead of RDS?
0011 how do we migrate to AWS, step by step or all at once?
0013 how are instance initialisation scripts shared between projects?
0015 how is DNS set up?
0018 why managed databases rather than our own VMs?
0019 why is there only one MySQL instance?
0021 where do we terminate TLS?
0021 who renews our SSL certificates?
0022 why is there no nginx in front of elasticsearch?
0023 where do we keep sensitive data and passwords?
0024 how do we choose the machine image?
0025 why don't we run redis ourselves?
0026 why did we get rid of the load balancers?
0030 what replaced the NFS share?
0033 which IP ranges do we use?
0037 which endpoint does the load balancer check for health?
0038 why DocumentDB?
0038 what are we using instead of mongodb?
0039 can I serve content from another domain?`,
	"gsp": `ADR014 how do I put a secret in git?
ADR016 why must commits be signed?
ADR019 why istio?
ADR020 what do we use for monitoring?
ADR021 who gets notified when something breaks?
ADR022 where do the logs go?
ADR023 how do admins authenticate to the cluster?
ADR024 how are tenants isolated from each other?
ADR025 how does ingress work?
ADR033 why a network load balancer for doc-checking?
ADR035 why aurora?
ADR037 why does each namespace have its own gateway?
ADR040 how do we replace worker nodes without downtime?
ADR042 how can customers safelist our IP addresses?
ADR043 what permissions do SREs have?
ADR045 how can developers test changes before merging?
ADR046 where are docker images stored?
ADR047 how does a pod assume an IAM role?`,
	"log4brains": `20200925-multi why a monorepo?
20200925-use which linter do we use?
20200927 why named exports?
20201016 how is an ADR identified?
20201103 why not fuse.js for searching?
20210113 why is it installed globally?`,
	"madr": `0001 what licence is this under?
0002 why no numbers in titles?
0005 how should files be named?
0011 why asterisks for bullets?
0012 how are placeholders written?
0013 where does metadata go?`,
	"phodal-zh": `0001 为什么要写单元测试
0009 支持哪些语言
0016 状态的颜色
0017 怎么生成报表
0024 可以自定义模板吗`,
	"uplc-cape": `0004 do contributors need nix?
0006 how is BuiltinData written in test cases?
20251009 why was the mode system dropped?
20251022 how do reviewers preview a pull request?
20260520 where is the plinth source?
20260706 why aren't failing evaluations counted in the metrics?`,
}

// Each public collection is one team's store. A record is found by its decision or by its element.
func TestSearchAnswersQuestionsAboutPublicRecords(t *testing.T) {
	const collections = "../../../shared/adr"
	if _, err := os.Stat(collections); err != nil {
		t.Skip("no ../shared/adr")
	}
	var asked, first, topThree int
	for collection, questions := range adrQuestions {
		p := newADRProject(t, "Importer")
		imported, err := importing.ADR(t.Context(), p.App, filepath.Join(collections, collection), importing.Options{})
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, r := range imported.Records {
			files[string(r.ID)], files[strings.TrimPrefix(r.Element, "adr:")] = r.File, r.File
		}
		for line := range strings.Lines(questions) {
			want, question, _ := strings.Cut(strings.TrimSpace(line), " ")
			results, err := p.Search(t.Context(), question, 10)
			if err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, hit := range results.Hits {
				if file := files[hit.ID] + files[hit.Name]; !slices.Contains(found, file) {
					found = append(found, file)
				}
			}
			rank := 1 + slices.IndexFunc(found, func(file string) bool { return strings.HasPrefix(file, want) })
			if asked++; rank == 1 {
				first++
			} else {
				t.Logf("rank %d for %q, after %q", rank, question, found[:min(len(found), 2)])
			}
			if 1 <= rank && rank <= 3 {
				topThree++
			}
		}
	}
	t.Logf("of %d questions, %d have their record first and %d in the first three", asked, first, topThree)
	if first*100 < asked*70 || topThree*100 < asked*85 {
		t.Error("want at least 70% first and 85% in the first three")
	}
}
