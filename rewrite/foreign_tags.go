package rewrite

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
	for _, where := range c.resource.changedSites(live, prior) {
		hidden := filter(c.resource.keysOutside(where.tags(live), ownedKeys(c, where, prior)), func(key string) bool {
			return !anyMatches(c.run.Policy.Enforce, c.resource.Type, key)
		})
		result.Value = where.hiding(result.Value, hidden, prior)
		hid = hid || len(hidden) > 0
	}
	if hid {
		result.Value = withPriorNulls(result.Value, prior)
		c.unfiltered.set(Identify(c.resource.Type, live), live)
	}
	return result, nil
}

// withPriorNulls puts back each null value that has been read as "". The plugin
// framework does so itself, but only if it reads no other difference.
func withPriorNulls(read, prior Object) Object {
	stored := prior.Get(attrTags)
	if !present(stored) || !isMapLike(stored) {
		return read
	}
	return topLevel.edit(read, func(slot string, items entries) {
		for key, value := range stored.AsValueMap() {
			if item, ok := items[key]; ok && slot == attrTags && value.IsNull() && text(item) == "" {
				items[key] = value
			}
		}
	})
}

// ownedKeys returns the tags that prior owns at a site.
func ownedKeys(c *call, where site, prior Object) Tags {
	owned := where.tags(prior)
	if where == volumeTags && defaultsReachVolumes(prior) {
		// volume_tags has no tags_all. The instance's own records which default
		// tags were applied, so that one dropped from default_tags is still deleted.
		owned = owned.overlaid(c.settings.Defaults)
		for _, key := range topLevel.tags(prior).missingFrom(topLevel.slotTags(prior, attrTags)) {
			owned[key] = ""
		}
	}
	return owned
}
