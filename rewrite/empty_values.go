package rewrite

import "github.com/zclconf/go-cty/cty"

// The provider's SDK takes "" in the computed tags_all for "no change", and
// some resources tell an empty map from none.
func emptyValues() Rule {
	return Rule{
		Name:    "empty-values",
		Summary: `Writes a value that was edited to "", and takes {} and null for the same.`,
		hooks:   []hooks{{matches: isTaggable, read: readSameEmptiness, plan: planEmptyValues, apply: applyEmptyValues}},
	}
}

// matchingEmptiness returns o with each empty map of tags null if it is in model, and the other way round.
func matchingEmptiness(c *call, o, model Object) (_ Object, changed []site) {
	isEmpty := func(v cty.Value) bool { return v.IsKnown() && len(elements(v)) == 0 }
	for _, where := range c.resource.changedSites(o, model) {
		slot := where.configured()
		have, want := where.get(o, slot), where.get(model, slot)
		if where.hasSlot(o, slot) && where.hasSlot(model, slot) && isEmpty(have) && isEmpty(want) && have.IsNull() != want.IsNull() {
			o, changed = where.put(o, slot, want), append(changed, where)
		}
	}
	return o, changed
}

func readSameEmptiness(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err == nil && !result.unusable() && !c.importing {
		result.Value, _ = matchingEmptiness(c, result.Value, prior)
	}
	return result, err
}

// planWithoutEmptiness drops an update that is only about {} against null.
func planWithoutEmptiness(c *call, change Change, first Result, next changeFunc) (Result, error) {
	prior := change.Prior
	alike, differing := matchingEmptiness(c, prior, first.Value)
	if len(differing) == 0 || c.approved {
		return first, nil
	}
	// Any difference at all makes some resources plan their computed attributes unknown.
	change.Prior = alike
	second, err := next(change)
	if err != nil || second.unusable() || !second.Value.equal(alike) {
		return first, err
	}
	for _, where := range differing {
		c.record(Finding{Kind: Suppressed, Where: where.String()})
	}
	second.Value, _ = matchingEmptiness(c, second.Value, prior)
	second.Lenient = true
	return second, nil
}

func planEmptyValues(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err == nil && !result.unusable() && change.updates() {
		result, err = planWithoutEmptiness(c, change, result, next)
	}
	if err != nil || result.unusable() || !change.updates() || replaces(change, result) {
		return result, err
	}
	own := topLevel.slotTags(result.Value, attrTags)
	wanted := c.settings.managed(c.settings.Defaults.overlaid(own))
	if topLevel.known(result.Value) {
		// A default tag that the resource does not have yet may be one that it opts out of.
		result.Value = withTags(result.Value, wanted, filter(sortedKeys(wanted), func(key string) bool {
			return wanted[key] == "" && (own.has(key) || topLevel.slotTags(change.Prior, attrTagsAll).has(key))
		}), attrTagsAll)
	}
	return result, nil
}

// applyEmptyValues presents each emptied tag as a new one, which the SDK does write.
func applyEmptyValues(_ *call, change Change, next changeFunc) (Result, error) {
	before, after := topLevel.slotTags(change.Prior, attrTagsAll), topLevel.slotTags(change.Next, attrTagsAll)
	if change.Next.Get(attrTagsAll).IsWhollyKnown() {
		emptied := filter(sortedKeys(before), func(key string) bool { return before[key] != "" && after.holds(key, "") })
		change.Prior = topLevel.without(change.Prior, emptied, change.Prior, attrTagsAll)
	}
	return next(change)
}
