package rewrite

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// The provider gives default_tags to everything but Auto Scaling groups. Here
// they are planned as tag blocks, so state owns them like any other.
func asgDefaultTags() Rule {
	return Rule{
		Name:    "asg-default-tags",
		Summary: "Gives the provider's default_tags to Auto Scaling groups.",
		OptIn:   true,
		hooks:   []hooks{{matches: ofType(typeASG), plan: planDefaultBlocks, apply: applyWithoutRefresh}},
	}
}

func planDefaultBlocks(c *call, change Change, next changeFunc) (Result, error) {
	// The older `tags` list conflicts with tag blocks.
	if len(elements(change.Config.Get(attrTags))) == 0 {
		change.Next, change.Config = withDefaultBlocks(c, change.Next), withDefaultBlocks(c, change.Config)
	}
	if change.updates() && refreshesOnTags(change.Next) && tagBlocks.known(change.Next) {
		c.note(Unrefreshed, tagBlocks, tagBlocks.tags(change.Prior).missingFrom(tagBlocks.tags(change.Next)))
	}
	return next(change)
}

func refreshesOnTags(group Object) bool {
	return slices.ContainsFunc(elements(group.Get("instance_refresh")), func(refresh cty.Value) bool {
		return slices.ContainsFunc(elements(field(refresh, "triggers")), cty.StringVal(attrTagBlocks).RawEquals)
	})
}

func withDefaultBlocks(c *call, group Object) Object {
	declared, defaults := group.Get(attrTagBlocks), c.settings.managed(c.settings.Defaults)
	blocks := elements(declared)
	if len(defaults) == 0 || !declared.IsKnown() {
		return group
	}
	// Any key that is still unknown may turn out to override a default.
	if slices.ContainsFunc(blocks, func(block cty.Value) bool { return !block.IsKnown() || !field(block, "key").IsKnown() }) {
		return group.with(attrTagBlocks, cty.UnknownVal(declared.Type()))
	}
	for _, key := range defaults.missingFrom(tagBlocks.tags(group)) {
		blocks = append(blocks, cty.ObjectVal(map[string]cty.Value{
			"key": cty.StringVal(key), "value": cty.StringVal(defaults[key]), attrPropagate: cty.True,
		}))
	}
	return group.with(attrTagBlocks, collectionLike(declared, blocks))
}

// applyWithoutRefresh keeps a change that only default tags make from starting
// the instance refresh that `triggers = ["tag"]` asks for. tfx writes it instead.
func applyWithoutRefresh(c *call, change Change, next changeFunc) (Result, error) {
	if change.creates() || !refreshesOnTags(change.Next) {
		return next(change)
	}
	declared := tagBlocks.tags(change.Config)
	before, after := tagBlocks.tags(change.Prior), tagBlocks.tags(change.Next)
	write := Write{Member: Member{Service: AutoScaling, ID: change.Prior.text("id")}, Set: Tags{}}
	for _, key := range after.missingFrom(declared) {
		if c.settings.Defaults.holds(key, after[key]) && !before.holds(key, after[key]) {
			write.Set[key] = after[key]
		}
	}
	// A key that has left looks the same whether it was a default tag or a block.
	write.Remove = before.missingFrom(after)
	if write.empty() {
		return next(change)
	}
	if err := c.write(tagBlocks, []Write{write}); err != nil {
		return Result{}, err
	}
	change.Prior = tagBlocks.copying(tagBlocks.hiding(change.Prior, write.Remove, change.Next), change.Next, sortedKeys(write.Set))
	return next(change)
}
