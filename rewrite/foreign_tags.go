package rewrite

import (
	"slices"
)

// A tag is ours if its key was in state before the refresh, or is being
// applied. Keeping all others out of state makes state the record of ownership.
func foreignTags() Rule {
	return Rule{
		Name:       "foreign-tags",
		Summary:    "Keeps tags that someone else set out of state, so no apply deletes them.",
		protective: true,
		hooks:      []hooks{{matches: holdsTags, read: hideForeign, plan: planAroundForeign, apply: applyAroundForeign}},
	}
}

func hideForeign(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err != nil || result.unusable() || c.importing {
		return result, err
	}
	live, hid := result.Value, false
	for _, where := range c.resource.sites(live) {
		hidden := filter(c.resource.keysOutside(where.tags(live), ownedKeys(where, prior, live)), func(key string) bool {
			return !anyMatches(c.run.Policy.Enforce, c.resource.Type, key)
		})
		result.Value = where.hiding(result.Value, hidden, prior)
		hid = hid || len(hidden) > 0
	}
	if hid {
		c.unfiltered.set(Identify(c.resource.Type, live), live)
	}
	return result, nil
}

// ownedKeys returns the tags that prior owns at a site.
func ownedKeys(where site, prior, live Object) Tags {
	owned := where.tags(prior)
	if where == volumeTags && defaultsReachVolumes(prior) {
		// volume_tags has no tags_all. The instance's own records which default
		// tags were applied, so that one dropped from default_tags is still deleted.
		all, onVolumes := topLevel.tags(prior), where.tags(live)
		for _, key := range all.missingFrom(topLevel.slotTags(prior, attrTags)) {
			if onVolumes.holds(key, all[key]) {
				owned[key] = all[key]
			}
		}
	}
	return owned
}

func planAroundForeign(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || !change.updates() {
		return result, err
	}
	live, seen := c.unfiltered.get(c.identity)
	if replacedForNewKey(c, change, result) {
		if !seen {
			// The plan that Terraform repeats at apply has no refresh before it.
			if live, err = c.readLive(change.Prior); err != nil {
				return Result{}, err
			}
		}
		if result, err = planTakeoverInPlace(c, change, live, result, next); err != nil {
			return result, err
		}
	}
	reportForeign(c, change, live, result)
	if !replaces(change, result) {
		reportOwn(c, change.Prior, result.Value)
	}
	return result, nil
}

func reportOwn(c *call, prior, planned Object) {
	for _, removal := range Removals(c.resource, prior, planned, c.settings.Defaults) {
		c.record(Finding{Kind: Removed, Where: removal.Where, Keys: removal.Keys})
		c.run.releaseHint.Do(func() { c.record(Finding{Kind: Deleting, Where: removal.Where}) })
	}
	for _, where := range c.resource.sites(planned) {
		before, after := where.tags(prior), where.tags(planned)
		c.note(Changing, where, filter(sortedKeys(after), func(key string) bool { return !before.holds(key, after[key]) }))
	}
}

func replacedForNewKey(c *call, change Change, planned Result) bool {
	forTags := slices.Contains(planned.Replace, attrTags) || slices.Contains(planned.Replace, attrTagsAll)
	return forTags && len(topLevel.tags(planned.Value).missingFrom(topLevel.tags(change.Prior))) > 0 && c.resource.Taggable
}

// planTakeoverInPlace plans as Terraform would have, with the keys that are
// taken over in the prior state. Hiding them must not force a replacement.
func planTakeoverInPlace(c *call, change Change, live Object, first Result, next changeFunc) (Result, error) {
	taken := takenOver(c, topLevel, change.Prior, first.Value, live)
	if len(taken) == 0 {
		return first, nil
	}
	change.Prior = topLevel.copying(change.Prior, live, taken)
	change.Next = change.Next.with(attrTagsAll, change.Prior.Get(attrTagsAll))
	return next(change)
}

// takenOver returns the keys that planned adds and that are in live already.
func takenOver(c *call, where site, prior, planned, live Object) []string {
	added := where.tags(planned)
	return filter(c.resource.keysOutside(where.tags(live), where.tags(prior)), func(key string) bool {
		return c.resource.hasKey(added, key)
	})
}

func replaces(change Change, planned Result) bool {
	return slices.ContainsFunc(planned.Replace, func(name string) bool {
		return !change.Prior.Get(name).RawEquals(planned.Value.Get(name))
	})
}

func reportForeign(c *call, change Change, live Object, planned Result) {
	for _, where := range c.resource.sites(live) {
		// Terraform only reads the block devices that the configuration leaves out.
		if where.isDevice() && !where.hasSlot(change.Config, attrTags) {
			continue
		}
		onObject := where.tags(live)
		foreign := c.resource.keysOutside(onObject, where.tags(change.Prior), c.applying(where, planned.Value))
		if replaces(change, planned) {
			c.note(Lost, where, foreign)
			continue
		}
		if slices.Contains(c.run.Replacing, c.resource.Type) {
			c.note(AtRisk, where, foreign)
		}
		expected := func(key string) bool {
			inherited := where != topLevel && topLevel.tags(change.Prior).holds(key, onObject[key])
			return inherited || anyMatches(c.run.Policy.Expected, c.resource.Type, key)
		}
		c.note(TakenOver, where, takenOver(c, where, change.Prior, planned.Value, live))
		c.note(Expected, where, filter(foreign, expected))
		c.note(Kept, where, slices.DeleteFunc(foreign, expected))
	}
}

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
