package rewrite

import "slices"

func applyAroundForeign(c *call, change Change, next changeFunc) (Result, error) {
	shown, err := withLiveTags(c, change)
	if err != nil {
		return Result{}, err
	}
	result, err := next(shown)
	if result.Value.IsNull() {
		return result, err
	}
	failed := err != nil || result.Failure != ""
	for _, where := range c.resource.sites(result.Value) {
		before, now := where.tags(change.Prior), where.tags(result.Value)
		foreign := c.resource.keysOutside(now, before, c.applying(where, change.Next))
		result.Value = where.hiding(result.Value, foreign, change.Next)
		if failed {
			// The provider records the planned tags even when it could not delete one.
			result.Value = where.copying(result.Value, change.Prior, before.missingFrom(now))
		}
	}
	if !failed && !result.Lenient && change.updates() {
		result = confirmRemovals(c, change.Prior, result)
	}
	return result, err
}

// withLiveTags adds the foreign tags to a change. Some resources overwrite
// their whole tag set, and some wait until the live tags equal the planned
// ones. Nested tags are written key by key, and need none of this.
func withLiveTags(c *call, change Change) (Change, error) {
	if !c.resource.Taggable {
		return change, nil
	}
	var foreign Tags
	if change.creates() {
		adopted, err := adoptedTags(c, change.Next)
		if err != nil {
			return change, err
		}
		foreign = c.settings.managed(adopted)
	} else {
		live, err := c.readLive(change.Prior)
		if err != nil {
			return change, err
		}
		foreign = topLevel.tags(live)
		change.Prior = topLevel.copying(change.Prior, live, takenOver(c, topLevel, change.Prior, change.Next, live))
	}
	keys := c.resource.keysOutside(foreign, topLevel.tags(change.Prior), c.applying(topLevel, change.Next))
	return Change{
		Prior:  withTags(change.Prior, foreign, keys, attrTags, attrTagsAll),
		Next:   withTags(change.Next, foreign, keys, attrTags, attrTagsAll),
		Config: withTags(change.Config, foreign, keys, attrTags),
	}, nil
}

func withTags(o Object, tags Tags, keys []string, slots ...string) Object {
	if len(keys) == 0 {
		return o
	}
	return topLevel.edit(o, func(slot string, items entries) {
		if slices.Contains(slots, slot) {
			for _, key := range keys {
				items[key] = topLevel.withValue(absent, tags[key])
			}
		}
	})
}

// confirmRemovals keeps a key in state until it is seen to be gone. SDK
// resources read their tags back after an update; the others echo the plan.
func confirmRemovals(c *call, prior Object, result Result) Result {
	left := topLevel.tags(prior).missingFrom(topLevel.tags(result.Value))
	if len(left) == 0 {
		return result
	}
	if live, err := c.readLive(result.Value); err == nil {
		left = filter(left, topLevel.tags(live).has)
	}
	result.Value = topLevel.copying(result.Value, prior, left)
	result.Lenient = len(left) > 0
	return result
}
