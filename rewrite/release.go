package rewrite

// Removal is a set of keys that a plan deletes from one place in a resource.
type Removal struct {
	Where string   `json:"where"`
	Keys  []string `json:"keys"`
}

// Removals lists the keys that are in prior and that planned deletes.
// defaults stand in for a tags_all that is not yet known.
func Removals(resource Resource, prior, planned Object, defaults Tags) []Removal {
	var removals []Removal
	for _, where := range resource.changedSites(prior, planned) {
		if !where.get(planned, where.configured()).IsKnown() || where == tagBlocks && !where.known(planned) {
			continue
		}
		before, after := where.slotTags(prior, where.configured()), where.slotTags(planned, where.configured())
		switch {
		case where.isDevice() && !where.hasSlot(planned, attrTags):
			continue
		case where != topLevel:
			// A device's tags_all is planned unchanged whatever happens to its tags.
		case where.get(planned, attrTagsAll).IsKnown():
			before, after = where.tags(prior), where.tags(planned)
		default:
			after = defaults.overlaid(after)
		}
		if keys := resource.keysOutside(before, after); len(keys) > 0 {
			removals = append(removals, Removal{Where: where.String(), Keys: keys})
		}
	}
	return removals
}

// Release returns state without the given keys, which makes them foreign.
func Release(resource Resource, state Object, removals []Removal) Outcome {
	var findings []Finding
	for _, where := range resource.sites(state) {
		for _, removal := range removals {
			if removal.Where == where.String() {
				// The configuration of a resource left without tags most often has none.
				state = where.without(state, removal.Keys, Object{}, where.configured())
				state = where.hiding(state, removal.Keys, state)
				findings = append(findings, Finding{Kind: Released, Resource: state.label(), Where: removal.Where, Keys: removal.Keys})
			}
		}
	}
	return Outcome{Result{Value: state}, findings}
}
