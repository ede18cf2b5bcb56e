package rewrite

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A group holds one value for a key, so of two blocks that share it, one is
// always missing and plans as an addition. Block order never reaches the provider.
func duplicateASGKey() Rule {
	return Rule{
		Name:    "duplicate-asg-key",
		Summary: "Stops the endless diff when two tag blocks of an Auto Scaling group share a key.",
		hooks:   []hooks{{matches: ofType(typeASG), plan: planOneBlockPerKey, apply: applyOneBlockPerKey}},
	}
}

const attrPropagate = "propagate_at_launch"

func planOneBlockPerKey(c *call, change Change, next changeFunc) (Result, error) {
	live := tagBlocks.entries(change.Prior, attrTagBlocks)
	var settled []string
	var spares []cty.Value
	choose := func(key string, rivals []cty.Value) []cty.Value {
		if block, ok := live[key]; ok && slices.ContainsFunc(rivals, block.RawEquals) {
			settled = append(settled, key)
			return []cty.Value{block}
		}
		if !cty.TupleVal(rivals).IsWhollyKnown() {
			// Whichever block wins at apply must fit what is planned now.
			open := withField(withField(rivals[0], "value", cty.UnknownVal(cty.String)), attrPropagate, cty.UnknownVal(cty.Bool))
			spares = append(spares, slices.Repeat([]cty.Value{open}, len(rivals)-1)...)
			return []cty.Value{open}
		}
		return rivals
	}
	var shared []string
	change.Config, _ = resolveSharedKeys(change.Config, choose)
	settled, spares = nil, nil
	change.Next, shared = resolveSharedKeys(change.Next, choose)
	if change.creates() {
		c.label = change.Config.label()
	}
	c.note(Duplicate, tagBlocks, shared)
	c.note(Suppressed, tagBlocks, settled)
	result, err := next(change)
	if planned := result.Value.Get(attrTagBlocks); len(spares) > 0 && present(planned) {
		// A set may shrink at apply but not grow, and the provider would merge these.
		result.Value = result.Value.with(attrTagBlocks, collectionLike(planned, append(elements(planned), spares...)))
	}
	return result, err
}

// applyOneBlockPerKey makes the choice that the provider leaves to chance.
func applyOneBlockPerKey(_ *call, change Change, next changeFunc) (Result, error) {
	change.Next, _ = resolveSharedKeys(change.Next, func(_ string, rivals []cty.Value) []cty.Value {
		return []cty.Value{slices.MinFunc(rivals, func(a, b cty.Value) int {
			return cmp.Or(cmp.Compare(tagBlocks.value(a), tagBlocks.value(b)), cmp.Compare(a.GoString(), b.GoString()))
		})}
	})
	return next(change)
}

// resolveSharedKeys replaces the blocks that share a key with those that
// choose returns, and lists those keys.
func resolveSharedKeys(o Object, choose func(key string, rivals []cty.Value) []cty.Value) (Object, []string) {
	byKey := map[string][]cty.Value{}
	for _, block := range o.tagBlocks() {
		key := text(field(block, "key"))
		byKey[key] = append(byKey[key], block)
	}
	var blocks []cty.Value
	var shared []string
	for _, key := range sortedKeys(byKey) {
		rivals := byKey[key]
		if key != "" && len(rivals) > 1 {
			shared = append(shared, key)
			rivals = choose(key, rivals)
		}
		blocks = append(blocks, rivals...)
	}
	if len(shared) == 0 {
		return o, nil
	}
	return o.with(attrTagBlocks, collectionLike(o.Get(attrTagBlocks), blocks)), shared
}
