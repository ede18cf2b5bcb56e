package rewrite

import "slices"

func planAroundForeign(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || !change.updates() {
		return result, err
	}
	live, _ := c.unfiltered.get(c.identity)
	// The plan that Terraform repeats at apply reports nothing, so only a takeover concerns it.
	matters := replaces(change, result) && (!c.approved || replacedForNewKey(c, change, result))
	if _, refreshed := c.refreshed.get(c.identity); matters && !refreshed {
		// Neither -refresh=false nor that plan has read it.
		// If this read fails too, the plan is the provider's own.
		live, _ = c.readLive(change.Prior)
	}
	if replacedForNewKey(c, change, result) {
		if result, err = planTakeoverInPlace(c, change, live, result, next); err != nil {
			return result, err
		}
	}
	if !live.IsNull() {
		reportForeign(c, change, live, result)
	}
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
	for _, where := range c.resource.changedSites(planned, prior) {
		c.note(Changing, where, where.tags(planned).differingFrom(where.tags(prior)))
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
		return !change.Prior.same(planned.Value, name)
	})
}

func reportForeign(c *call, change Change, live Object, planned Result) {
	for _, where := range c.resource.sites(live) {
		// Terraform only reads the block devices that the configuration leaves out.
		if where.isDevice() && !where.hasSlot(change.Config, attrTags) {
			continue
		}
		onObject, after := where.tags(live), planned.Value
		if where.isDevice() {
			// A device's tags_all is planned unchanged whatever happens to its tags.
			after = where.hiding(after, where.slotTags(live, attrTags).missingFrom(where.slotTags(after, attrTags)), after)
		}
		foreign := c.resource.keysOutside(onObject, where.tags(change.Prior), c.applying(where, after))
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
		c.note(TakenOver, where, takenOver(c, where, change.Prior, after, live))
		c.note(Expected, where, filter(foreign, expected))
		c.note(Kept, where, slices.DeleteFunc(foreign, expected))
	}
}
