// Package rewrite holds tfx's rules. A rule sits between Terraform and the
// provider and works on values alone: the provider and AWS reach it as
// interfaces, so the same rules serve a live run, a plan file and the tests.
package rewrite

// Rule is one correction. Its name is its key in .tfx.hcl, its label in
// output and its heading in docs/rules.md.
type Rule struct {
	Name    string
	Summary string
	// OptIn rules are off unless the settings turn them on.
	OptIn bool
	// protective rules only hold back the provider's writes when they apply.
	// A saved plan may rely on that, so its apply runs them even when off.
	protective bool
	hooks      []hooks
}

// hooks wrap the provider's calls for the resources that match. Each is
// optional, and reaches the provider, or the next rule, through next.
type hooks struct {
	matches func(Resource) bool
	read    func(c *call, prior Object, next readFunc) (Result, error)
	plan    func(c *call, change Change, next changeFunc) (Result, error)
	apply   func(c *call, change Change, next changeFunc) (Result, error)
}

type (
	readFunc   = func(prior Object) (Result, error)
	changeFunc = func(change Change) (Result, error)
)

// Rules returns every rule, from the one nearest Terraform to the one nearest
// the provider.
func Rules() []Rule {
	return []Rule{
		asgDefaultTags(),
		elastiCacheMembers(),
		spotInstance(),
		asgInstances(),
		eksNodeGroup(),
		foreignTags(),
		duplicateASGKey(),
		emptyValues(),
		defaultTagsOverlap(),
		blockDeviceTags(),
		attachedVolumes(),
	}
}

func ofType(resourceType string) func(Resource) bool {
	return func(r Resource) bool { return r.Type == resourceType }
}

func holdsTags(r Resource) bool { return len(r.sites(Object{})) > 0 }

func isTaggable(r Resource) bool { return r.Taggable }
